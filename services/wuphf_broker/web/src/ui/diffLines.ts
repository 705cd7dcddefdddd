export type DiffLine = { kind: "file" | "hunk" | "added" | "removed" | "same" | "remark"; text: string };

const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const KINDS = { "+": "added", "-": "removed", " ": "same" } as const;
const UNSAID = /^(index |new file mode 100644$|\\ |=+$|$)/;
const GIT_HEADING = /^diff --git .* "?b\/(.*?)"?$/;

/** A parser of patches would refuse one that is cut short, or that holds a remark. */
export function diffLines(diff: string): DiffLine[] {
  const lines: DiffLine[] = [];
  // Only the counts tell a removed line that starts with "--" from the next file's heading.
  let [oldLeft, newLeft, oldName, isGits] = [0, 0, "", false];
  for (const line of diff.split(/\r?\n/)) {
    const kind = KINDS[line[0] as keyof typeof KINDS];
    const hunk = HUNK.exec(line);
    if (kind && oldLeft + newLeft > 0) {
      lines.push({ kind, text: line.slice(1) });
      if (kind !== "added") oldLeft--;
      if (kind !== "removed") newLeft--;
    } else if (hunk) {
      [oldLeft, newLeft] = [Number(hunk[1] ?? 1), Number(hunk[2] ?? 1)];
      if (lines.length && lines.at(-1)?.kind !== "file") lines.push({ kind: "hunk", text: "⋯" });
    } else if (GIT_HEADING.test(line)) {
      // An empty file, or one whose mode alone has changed, has no other heading.
      isGits = true;
      lines.push({ kind: "file", text: line.replace(GIT_HEADING, "$1") });
    } else if (line.startsWith("--- ")) {
      oldName = line.slice(4);
    } else if (line.startsWith("+++ ")) {
      const name = line === "+++ /dev/null" ? oldName : line.slice(4);
      if (name.trim() && !isGits) lines.push({ kind: "file", text: name.replace(/^[ab]\//, "").trim() });
    } else if (!UNSAID.test(line)) {
      lines.push({ kind: "remark", text: line });
    }
  }
  return lines;
}
