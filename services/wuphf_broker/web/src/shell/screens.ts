import { BookOpen, GraduationCap, Inbox, type LucideIcon, SquareKanban, Users } from "lucide-react";
import { agentUrl, INBOX_URL, skillUrl, taskUrl, WIKI_URL } from "../routes";

type ScreenEntry = { label: string; to: string; icon: LucideIcon };

export const DAILY_SCREENS: readonly ScreenEntry[] = [
  { label: "Inbox", to: INBOX_URL, icon: Inbox },
  { label: "Tasks", to: taskUrl(), icon: SquareKanban },
  { label: "Wiki", to: WIKI_URL, icon: BookOpen },
  { label: "Skills", to: skillUrl(), icon: GraduationCap },
  { label: "Team", to: agentUrl(), icon: Users },
];

/** All that the command palette offers. */
export const SCREENS: readonly ScreenEntry[] = [...DAILY_SCREENS];
