import { Archive, FileText, type LucideIcon, MessageSquare, NotebookPen, Quote } from "lucide-react";
import type { Hit } from "../api/types";

export const KINDS: Record<Hit["type"], { label: string; icon: LucideIcon }> = {
  page: { label: "Page", icon: FileText },
  artifact: { label: "Artifact", icon: Archive },
  notebook: { label: "Notebook", icon: NotebookPen },
  fact: { label: "Fact", icon: Quote },
  message: { label: "Message", icon: MessageSquare },
};
