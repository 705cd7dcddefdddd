import type { Node, Paragraph, Root } from "mdast";
import { visit } from "unist-util-visit";

const MOST_CELLS = 100_000;

/** Markdown drops some of what was written. An agent reads those words, so a person must see them too. */
export function remarkHideNothing() {
  return (tree: Root, file: unknown) => {
    const source = String(file);
    const wanted = new Set<string>();
    visit(tree, (node) => {
      if (node.type === "footnoteReference") wanted.add(`footnoteDefinition ${node.identifier}`);
      if (node.type === "linkReference" || node.type === "imageReference")
        wanted.add(`definition ${node.identifier}`);
    });
    visit(tree, (node, index = 0, parent) => {
      if (node.type === "table") {
        const width = node.children.reduce((most, row) => Math.max(most, row.children.length), 0);
        // Every row is filled to the width, so one long row among many would cost their product.
        if (width * node.children.length > MOST_CELLS)
          parent?.children.splice(index, 1, asWritten(node, source));
        else node.align = Array.from({ length: width }, (_, column) => node.align?.[column] ?? null);
      } else if (node.type === "code" && node.meta) {
        node.value = `${node.lang} ${node.meta}\n${node.value}`;
      } else if (node.type === "definition" || node.type === "footnoteDefinition") {
        // Of two with one name, only the first is used.
        if (!wanted.delete(`${node.type} ${node.identifier}`))
          parent?.children.splice(index, 1, asWritten(node, source));
      }
    });
  };
}

function asWritten({ position }: Node, source: string): Paragraph {
  const value = source.slice(position?.start.offset, position?.end.offset);
  return { type: "paragraph", children: [{ type: "text", value }], position };
}
