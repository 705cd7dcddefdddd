import { useState } from "react";
import { Button } from "./Button";
import styles from "./Diff.module.css";
import { diffLines } from "./diffLines";

const FIRST_LINES = 600;

/** A unified diff, of one file or several. */
export function Diff({ text }: { text: string }) {
  const [isWhole, setWhole] = useState(false);
  const lines = diffLines(text);
  const shown = isWhole ? lines : lines.slice(0, FIRST_LINES);
  return (
    <div className={styles.diff}>
      {shown.map(({ kind, text }, number) => {
        const Line = kind === "added" ? "ins" : kind === "removed" ? "del" : "div";
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: a line has no other identity
          <Line key={number} data-kind={kind}>
            {text}
          </Line>
        );
      })}
      {shown.length < lines.length && (
        <Button tone="quiet" onClick={() => setWhole(true)}>
          Show all {lines.length.toLocaleString()} lines
        </Button>
      )}
    </div>
  );
}
