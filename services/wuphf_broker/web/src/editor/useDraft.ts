import { useRef, useState } from "react";
import type { Source } from "./source";

/** Unsaved work: plain text, and the version from which it set out. */
export type Draft = { base: Source; text: string; message: string };

type Revise = (draft: Draft | null) => Draft | null;

/**
 * A draft is kept twice. The tab's own copy is safe from another tab that edits the same page, and the
 * browser's copy outlives the tab.
 */
export function useDraft(path: string) {
  const key = `wuphf.page-draft.${path}`;
  const [state, setState] = useState(() => ({ draft: stored(key), isKept: true }));
  // A save may end after more was typed, or after the editor has closed.
  const current = useRef(state.draft);

  function revise(change: Revise): Draft | null {
    const draft = change(current.current);
    const isKept = store(key, draft, current.current);
    current.current = draft;
    setState({ draft, isKept });
    return draft;
  }
  return { ...state, revise };
}

function stored(key: string): Draft | null {
  return JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? "null");
}

function store(key: string, draft: Draft | null, previous: Draft | null): boolean {
  try {
    for (const storage of [sessionStorage, localStorage]) {
      if (draft) storage.setItem(key, JSON.stringify(draft));
      else if (storage === sessionStorage || storage.getItem(key) === JSON.stringify(previous))
        storage.removeItem(key);
    }
    return true;
  } catch {
    // The browser's storage is full.
    return false;
  }
}
