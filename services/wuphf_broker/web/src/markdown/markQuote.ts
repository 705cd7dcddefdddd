import type { Element, Text } from "hast";
import { visit } from "unist-util-visit";

// A quote is of the source, whose marks and line breaks the page does not show.
const LETTER = /[\p{L}\p{N}]/gu;

type Run = { node: Text; parent: Element; start: number };

/** Wraps the quote in `<mark data-cited>`, if the block holds it. */
export function markQuote(block: Element, quote: string): boolean {
  const runs: Run[] = [];
  let text = "";
  visit(block, "text", (node, _index, parent) => {
    runs.push({ node, parent: parent as Element, start: text.length });
    text += node.value;
  });
  const range = rangeOf(quote, text);
  if (!range) return false;
  for (const run of runs) wrap(run, Math.max(0, range.start - run.start), range.end - run.start);
  return true;
}

function rangeOf(quote: string, text: string) {
  const wanted = quote.match(LETTER)?.join("");
  const letters = [...text.matchAll(LETTER)];
  const offsets = letters.flatMap(({ 0: letter, index }) => (letter.length > 1 ? [index, index + 1] : index));
  const at = wanted ? letters.join("").indexOf(wanted) : -1;
  const [start, last] = [offsets[at], offsets[at + (wanted?.length ?? 0) - 1]];
  return start === undefined || last === undefined ? undefined : { start, end: last + 1 };
}

function wrap({ node, parent }: Run, start: number, end: number): void {
  const { value } = node;
  if (end <= 0 || start >= value.length) return;
  const text = (from: number, to?: number): Text => ({ type: "text", value: value.slice(from, to) });
  const mark: Element = {
    type: "element",
    tagName: "mark",
    properties: { dataCited: true },
    children: [text(start, end)],
  };
  parent.children.splice(parent.children.indexOf(node), 1, text(0, start), mark, text(end));
}
