import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { markdownKeymap, pasteURLAsLink } from "@codemirror/lang-markdown";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { useCatalog } from "../wiki/queries";
import { type Edit, toggleAround } from "./commands";
import { completeLinks } from "./inserts/pages";
import { wikiMarkdown } from "./language";
import styles from "./PageEditor.module.css";

type Props = {
  path: string;
  text: string;
  onChange: (text: string) => void;
  /** Gets the editor, for a toolbar to act on. */
  onReady: (view: EditorView) => void;
};

export function applyEdit(view: EditorView, edit: Edit): boolean {
  view.dispatch(edit(view.state), { scrollIntoView: true, userEvent: "input" });
  return true;
}

export function MarkdownField({ path, text, onChange, onReady }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const catalog = useCatalog().data;

  const complete = useEffectEvent<CompletionSource>((context) =>
    catalog ? completeLinks(path, catalog)(context) : null,
  );
  const report = useEffectEvent(onChange);
  const freshState = useEffectEvent(() =>
    EditorState.create({
      doc: text,
      extensions: [
        SETUP,
        autocompletion({ override: [(context) => complete(context)], icons: false }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && report(state.doc.toString())),
      ],
    }),
  );

  useEffect(() => {
    if (!host.current) return;
    // In a document CodeMirror adds a <style> element, which the content security policy forbids.
    // In a shadow root it adopts a style sheet instead.
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: "open" });
    const view = new EditorView({ root, parent: root, state: freshState() });
    editor.current = view;
    onReady(view);
    return () => view.destroy();
  }, [onReady]);

  // Text from elsewhere starts a new history, or undoing would quietly take out another's words.
  useLayoutEffect(() => {
    const view = editor.current;
    if (view && view.state.doc.toString() !== text) view.setState(freshState());
  }, [text]);

  return <div ref={host} className={styles.field} />;
}

const SETUP: Extension = [
  wikiMarkdown,
  history(),
  pasteURLAsLink,
  // Tab is left alone, so that it moves the focus on.
  keymap.of([
    { key: "Mod-b", run: (view) => applyEdit(view, toggleAround("**")) },
    { key: "Mod-i", run: (view) => applyEdit(view, toggleAround("_")) },
    ...markdownKeymap,
    ...standardKeymap,
    ...historyKeymap,
  ]),
  placeholder("Write in markdown. Type [[ to link to a page."),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "Page text", spellcheck: "true", tabindex: "0" }),
  EditorView.theme({
    "&": { height: "100%", fontSize: "1rem" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "inherit", lineHeight: "1.65" },
    ".cm-content": {
      padding: "1.75rem max(var(--gutter), (100% - 50rem) / 2 + var(--gutter)) 4rem",
      caretColor: "var(--text)",
    },
    ".cm-line": { padding: "0" },
    ".cm-placeholder": { color: "var(--muted)" },
    ".cm-tooltip.cm-tooltip-autocomplete": {
      overflow: "hidden",
      border: "1px solid var(--line)",
      borderRadius: "var(--radius)",
      background: "var(--surface)",
      boxShadow: "var(--shadow)",
      "& > ul": { maxHeight: "20rem", fontFamily: "inherit", fontSize: "0.9rem" },
      "& > ul > li": { padding: "0.45rem 0.75rem" },
      "& > ul > li[aria-selected]": { background: "var(--accent-wash)", color: "var(--text)" },
    },
    ".cm-completionDetail": { color: "var(--muted)", fontSize: "0.8rem", fontStyle: "normal" },
  }),
];
