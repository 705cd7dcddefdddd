import type { Root } from "mdast";
import { visit } from "unist-util-visit";

const MARKER = /^<!-- (wuphf:brief:(start|end)|wuphf:lessons( [0-9a-f]{6})*|[0-9a-f]{16}) -->$/;

/** Only the office's own comments are hidden. Any other could hold words that an agent reads and a person does not see. */
export function remarkHideMarkers() {
  return (tree: Root) =>
    visit(tree, "html", (node) => {
      if (MARKER.test(node.value.trim())) node.value = "";
    });
}
