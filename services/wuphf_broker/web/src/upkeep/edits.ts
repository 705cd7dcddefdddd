import type { Schemas } from "../api/types";

/** The page after the edits, or undefined if it has so changed that one no longer has its single place. */
export function withEdits(source: string, edits: readonly Schemas["Replacement"][]): string | undefined {
  let text = source;
  for (const edit of edits) {
    const at = text.indexOf(edit.old);
    if (at < 0 || at !== text.lastIndexOf(edit.old)) return undefined;
    text = text.slice(0, at) + edit.new + text.slice(at + edit.old.length);
  }
  return text;
}
