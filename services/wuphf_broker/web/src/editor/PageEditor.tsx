import type { EditorView } from "@codemirror/view";
import { type KeyboardEvent, useEffect, useState } from "react";
import { useNavigate } from "react-router";
import { pageUrl } from "../routes";
import { Button } from "../ui/Button";
import { Awaiting } from "../ui/Notice";
import { Column } from "../ui/Screen";
import { Article } from "../wiki/Article";
import { plainText } from "./bytes";
import { Conflict } from "./Conflict";
import { MarkdownField } from "./MarkdownField";
import styles from "./PageEditor.module.css";
import { SaveBar } from "./SaveBar";
import { type Source, useSource } from "./source";
import { TextDiff } from "./TextDiff";
import { Toolbar } from "./Toolbar";
import { useEditing } from "./useEditing";

const MODES = ["Write", "Preview", "Changes"] as const;

/** Edits a page, or creates it. */
export function PageEditor({ path }: { path: string }) {
  const source = useSource(path);
  return source.data ? <Editor key={path} path={path} latest={source.data} /> : <Awaiting query={source} />;
}

function Editor({ path, latest }: { path: string; latest: Source }) {
  const navigate = useNavigate();
  const editing = useEditing(path, latest, () => navigate(pageUrl(path)));
  const [mode, setMode] = useState<(typeof MODES)[number]>("Write");
  const [view, setView] = useState<EditorView>();
  const { base, text } = editing.draft;
  const isDeleted = !latest.version;
  const isInConflict = editing.isComparing && !isDeleted;

  useEffect(() => {
    if (!isInConflict) view?.focus();
  }, [view, isInConflict]);

  function saveByKey(event: KeyboardEvent) {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    editing.save();
  }
  return (
    <>
      {isInConflict && (
        <Column isWide>
          <Conflict
            key={latest.version}
            base={plainText(base.text)}
            mine={text}
            theirs={plainText(latest.text)}
            onBack={() => editing.setComparing(false)}
            onMerge={(merged) => {
              editing.change({ base: latest, text: merged });
              setMode("Write");
            }}
          />
        </Column>
      )}
      {/* Hidden rather than removed, here and below, so that the cursor and the history of undo stay. */}
      <section className={styles.editor} aria-label="Editor" hidden={isInConflict} onKeyDown={saveByKey}>
        <div className={styles.toolbar}>
          <fieldset className={styles.modes} aria-label="Show">
            {MODES.map((each) => (
              <Button key={each} aria-pressed={each === mode} onClick={() => setMode(each)}>
                {each}
              </Button>
            ))}
          </fieldset>
          {view && mode === "Write" && <Toolbar path={path} view={view} />}
        </div>
        <div className={styles.editor} hidden={mode !== "Write"}>
          <MarkdownField
            path={path}
            text={text}
            onChange={(text) => editing.change({ text })}
            onReady={setView}
          />
        </div>
        {mode === "Preview" && (
          <Column>
            <Article path={path} text={text} place={{}} />
          </Column>
        )}
        {mode === "Changes" && (
          <Column>
            <TextDiff before={base.text} after={text} />
          </Column>
        )}
        <SaveBar editing={editing} isDeleted={isDeleted} />
      </section>
    </>
  );
}
