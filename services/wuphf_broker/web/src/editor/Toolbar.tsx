import type { EditorView } from "@codemirror/view";
import {
  Bold,
  BookMarked,
  Code,
  Gavel,
  Heading2,
  Italic,
  Link2,
  List,
  ListChecks,
  Quote,
} from "lucide-react";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { type Edit, toggleAround, toggleLines } from "./commands";
import { CitationInsert } from "./inserts/CitationInsert";
import { DecisionInsert } from "./inserts/DecisionInsert";
import { FactInsert } from "./inserts/FactInsert";
import { LinkInsert } from "./inserts/LinkInsert";
import { applyEdit } from "./MarkdownField";
import styles from "./PageEditor.module.css";

const FORMATS = [
  { label: "Heading", icon: Heading2, edit: toggleLines("## ") },
  { label: "Bold", icon: Bold, edit: toggleAround("**") },
  { label: "Italic", icon: Italic, edit: toggleAround("_") },
  { label: "Code", icon: Code, edit: toggleAround("`") },
  { label: "List", icon: List, edit: toggleLines("- ") },
  { label: "Checklist", icon: ListChecks, edit: toggleLines("- [ ] ") },
];

const INSERTS = [
  { label: "Link", title: "Link to a page", icon: Link2, Insert: LinkInsert },
  { label: "Fact", title: "Insert a fact", icon: Quote, Insert: FactInsert },
  { label: "Decision", title: "Insert a decision", icon: Gavel, Insert: DecisionInsert },
  { label: "Citation", title: "Cite a source", icon: BookMarked, Insert: CitationInsert },
];

export function Toolbar({ path, view }: { path: string; view: EditorView }) {
  function apply(edit: Edit) {
    applyEdit(view, edit);
    view.focus();
  }
  const selected = () => view.state.sliceDoc(view.state.selection.main.from, view.state.selection.main.to);
  return (
    <>
      <fieldset className={styles.group} aria-label="Format">
        {FORMATS.map(({ label, icon, edit }) => (
          <IconButton key={label} icon={icon} label={label} onClick={() => apply(edit)} />
        ))}
      </fieldset>
      <fieldset className={styles.inserts} aria-label="Insert">
        {INSERTS.map(({ label, title, icon: Icon, Insert }) => (
          <Dialog
            key={label}
            title={title}
            trigger={
              <Button tone="quiet" title={title} aria-label={label}>
                <Icon size={16} /> <span>{label}</span>
              </Button>
            }
          >
            {(close) => (
              <Insert
                path={path}
                selected={selected()}
                onInsert={(edit) => {
                  close();
                  apply(edit);
                }}
              />
            )}
          </Dialog>
        ))}
      </fieldset>
    </>
  );
}
