import { createPatch, OMIT_HEADERS } from "diff";
import { useMemo } from "react";
import { Diff } from "../ui/Diff";
import { Muted } from "../ui/Layout";
import { plainText } from "./bytes";

// Comparing two long texts with little in common could freeze the tab for minutes.
const PATIENCE_MS = 1000;

export function TextDiff({ before, after }: { before: string; after: string }) {
  const patch = useMemo(() => {
    const options = { context: 2, timeout: PATIENCE_MS, headerOptions: OMIT_HEADERS };
    return createPatch("", plainText(before), plainText(after), undefined, undefined, options);
  }, [before, after]);
  if (patch === undefined) return <Muted>These texts differ in too many places to show.</Muted>;
  return patch.trim() ? <Diff text={patch} /> : <Muted>No line has changed.</Muted>;
}
