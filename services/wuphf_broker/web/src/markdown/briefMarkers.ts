import type { Root } from "mdast";

const MARKER = /^<!-- wuphf:brief:(start|end) -->$/;

/** Only these comments are hidden. Any other could hold words that an agent reads and a person does not see. */
export function remarkHideBriefMarkers() {
  return (tree: Root) => {
    tree.children = tree.children.filter((node) => node.type !== "html" || !MARKER.test(node.value.trim()));
  };
}
