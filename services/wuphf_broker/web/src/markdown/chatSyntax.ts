/** What is marked up in chat although it was written as plain words: paths into the wiki, and mentions. */

import type { Link, Root, Strong } from "mdast";
import { findAndReplace } from "mdast-util-find-and-replace";
import { SKIP, visit } from "unist-util-visit";
import { pageReference } from "../wiki/links";

const LINKS = ["link", "linkReference"];
const PATH_IN_PROSE = /(?<![\w/.-])((?:team|wiki|agents)\/[^\s:,;]{1,512}?\.md)(?::(\d+))?(?![\w/])/g;
// Only backticks tell where a path with spaces ends.
const PATH_IN_CODE = /^((?:team|wiki|agents)\/[^*<{]+\.md)(?::(\d+))?$/;
// The broker's own rule for a mention.
const MENTION = /(?<![\w.@/-])@([a-z0-9]+(?:-[a-z0-9]+)*)\b/gi;

/** In chat, `2*3*4` is a product and `__init__.py` a file. Scripts without spaces keep their emphasis. */
export function remarkLiteralMarks() {
  return (tree: Root, file: unknown) => {
    const source = String(file);
    visit(tree, ["emphasis", "strong"], ({ position }, index = 0, parent) => {
      const [start = 0, end = 0] = [position?.start.offset, position?.end.offset];
      const [before, after] = [source.charAt(start - 1), source.slice(end, end + 2)];
      const isLiteral = source[start] === "_" ? /^\.\w/.test(after) : /\w/.test(before) && /^\w/.test(after);
      if (isLiteral) parent?.children.splice(index, 1, { type: "text", value: source.slice(start, end) });
    });
  };
}

export function remarkWikiPaths() {
  return (tree: Root) => {
    findAndReplace(
      tree,
      [
        PATH_IN_PROSE,
        (value: string, path: string, line?: string) => linkTo(path, line, { type: "text", value }),
      ],
      { ignore: LINKS },
    );
    visit(tree, (node, index, parent) => {
      if (LINKS.includes(node.type)) return SKIP;
      if (node.type !== "inlineCode" || !parent || index === undefined) return;
      const [, path, line] = PATH_IN_CODE.exec(node.value) ?? [];
      if (path) parent.children[index] = linkTo(path, line, node);
    });
  };
}

/** Marks only the names that the office took for mentions. */
export function remarkMentions(tagged: readonly string[]) {
  const mention = (value: string, slug: string): Strong | false =>
    tagged.includes(slug.toLowerCase()) && {
      type: "strong",
      children: [{ type: "text", value }],
      data: { hProperties: { dataMention: true } },
    };
  return (tree: Root) => findAndReplace(tree, [MENTION, mention], { ignore: LINKS });
}

function linkTo(path: string, line: string | undefined, label: Link["children"][number]): Link {
  return { type: "link", url: pageReference(path, line), children: [label] };
}
