/** A three-way merge by lines, in which the person settles each place that both sides changed. */

import { diff3Merge } from "node-diff3";

/** `line` counts from 1, in the person's own text. */
export type Clash = { line: number; mine: string[]; theirs: string[] };
export type Stretch = { agreed: string[] } | Clash;
export type Choice = "both" | "mine" | "theirs";

export function compare(base: string, mine: string, theirs: string): Stretch[] {
  return diff3Merge(mine.split("\n"), base.split("\n"), theirs.split("\n")).map(({ ok, conflict }) =>
    conflict ? { line: conflict.aIndex + 1, mine: conflict.a, theirs: conflict.b } : { agreed: ok },
  );
}

export function isClash(stretch: Stretch): stretch is Clash {
  return "line" in stretch;
}

/** `choices` are by each clash's line. Where there is none, both sides stay. */
export function merged(stretches: readonly Stretch[], choices: Record<number, Choice>): string {
  const lines = stretches.flatMap((stretch) => {
    if (!isClash(stretch)) return stretch.agreed;
    const choice = choices[stretch.line] ?? "both";
    return choice === "both" ? [...stretch.theirs, ...stretch.mine] : stretch[choice];
  });
  return lines.join("\n");
}
