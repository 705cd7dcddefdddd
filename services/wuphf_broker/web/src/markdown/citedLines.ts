import type { Element, Root } from "hast";
import { markQuote } from "./markQuote";

const BLOCKS = new Set(["p", "li", "tr", "pre", "h1", "h2", "h3", "h4", "h5", "h6"]);

export type Lines = { first: number; last: number; quote?: string };

/** Marks with `data-cited` the innermost blocks that stand on some lines of the source, and the quote in them. */
export function rehypeCitedLines(lines: Lines | undefined) {
  return (tree: Root) => {
    if (lines) markWithin(tree, lines);
  };
}

function markWithin(parent: Root | Element, lines: Lines): boolean {
  let hasMarked = false;
  for (const node of parent.children) {
    if (node.type !== "element") continue;
    if (markWithin(node, lines)) {
      hasMarked = true;
    } else if (BLOCKS.has(node.tagName) && standsOn(node, lines)) {
      // A paragraph may be a whole transcript, so the quote alone says more.
      if (!lines.quote || !markQuote(node, lines.quote)) node.properties.dataCited = true;
      hasMarked = true;
    }
  }
  return hasMarked;
}

function standsOn({ position }: Element, { first, last }: Lines): boolean {
  return position !== undefined && position.start.line <= last && position.end.line >= first;
}
