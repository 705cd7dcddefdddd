/** The editor holds plain text: LF for line ends, and no byte-order mark. A file may have others. */

import { diffIndices } from "node-diff3";

const BYTE_ORDER_MARK = "\ufeff";
const LINE_END = /\r\n|\r|\n/g;

export function plainText(source: string): string {
  return source.slice(markOf(source).length).replace(LINE_END, "\n");
}

/** Each line of `source` keeps its own end, also if its words changed. A new line ends as the one above it. */
export function withBytesOf(source: string, edited: string): string {
  const oldEnds = source.match(LINE_END) ?? [];
  const lines = edited.split("\n");
  const origins = new Set(oldEnds).size > 1 ? originsOf(lines, plainText(source).split("\n")) : [];
  let end = oldEnds[0] ?? "\n";
  const ended = lines.map((line, number) => {
    const own = oldEnds[origins[number] ?? -1] ?? end;
    // CR and then LF would be read as one line end, and the empty line between them would be gone.
    if (end + line + own !== "\r\n") end = own;
    return number < lines.length - 1 ? line + end : line;
  });
  return markOf(source) + ended.join("");
}

/** For each line, the number of the old line that it is or replaces. */
function originsOf(lines: string[], oldLines: string[]): (number | undefined)[] {
  const origins: (number | undefined)[] = [];
  let next = 0;
  for (const { buffer1, buffer2 } of diffIndices(oldLines, lines)) {
    const [[start, removed], [, added]] = [buffer1, buffer2];
    while (next < start) origins.push(next++);
    for (let count = 0; count < added; count++) origins.push(count < removed ? start + count : undefined);
    next += removed;
  }
  while (next < oldLines.length) origins.push(next++);
  return origins;
}

function markOf(source: string): string {
  return source.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
}
