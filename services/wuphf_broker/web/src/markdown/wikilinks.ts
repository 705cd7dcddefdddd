/**
 * `[[page]]`, `[[page#section|label]]` and `![[page]]`, as syntax of their own.
 * A search of the parsed text would miss those that also read as emphasis or as a reference link.
 */

import type { Link } from "mdast";
import type { Extension as TreeExtension } from "mdast-util-from-markdown";
import type { Code, State, Extension as SyntaxExtension, Tokenizer } from "micromark-util-types";
// Declares the two lists on the processor that a plugin extends.
import type {} from "remark-parse";
import type { Processor } from "unified";

declare module "micromark-util-types" {
  interface TokenTypeMap {
    wikilink: "wikilink";
  }
}

const BANG = "!".charCodeAt(0);
const OPEN = "[".charCodeAt(0);
const CLOSE = "]".charCodeAt(0);
const PARENTHESIS = "(".charCodeAt(0);

export function remarkWikilinks(this: Processor): void {
  const data = this.data();
  data.micromarkExtensions = [...(data.micromarkExtensions ?? []), syntax];
  data.fromMarkdownExtensions = [...(data.fromMarkdownExtensions ?? []), tree];
}

/** A link to a page by its name, which only the catalog can turn into a path. */
export function wikilink(target: string, children: Link["children"]): Link {
  return { type: "link", url: "", children, data: { hProperties: { dataWikilink: target } } };
}

const tokenize: Tokenizer = (effects, ok, nok) => {
  const expect =
    (wanted: number, next: State): State =>
    (code) => {
      if (code !== wanted) return nok(code);
      effects.consume(code);
      return next;
    };
  const end: State = (code) => {
    // `[[1]](https://…)` is how models write a citation, and is an ordinary link.
    if (code === PARENTHESIS) return nok(code);
    effects.exit("wikilink");
    return ok(code);
  };
  const inside: State = (code) => {
    if (endsLine(code) || code === OPEN) return nok(code);
    effects.consume(code);
    return code === CLOSE ? expect(CLOSE, end) : inside;
  };
  const opening = expect(
    OPEN,
    expect(OPEN, (code) => (code === CLOSE ? nok(code) : inside(code))),
  );
  return (code) => {
    effects.enter("wikilink");
    return code === BANG ? expect(BANG, opening)(code) : opening(code);
  };
};

/** micromark gives the end of the text as null, and line endings as the codes below -2. */
function endsLine(code: Code): boolean {
  return code === null || code < -2;
}

const syntax: SyntaxExtension = { text: { [OPEN]: { tokenize }, [BANG]: { tokenize } } };

const tree: TreeExtension = {
  enter: {
    wikilink(token) {
      const inner = this.sliceSerialize(token).replace(/^!?\[\[|\]\]$/g, "");
      // In a table the bar is written with a backslash.
      const [target = "", label] = inner.split(/\\?\|/).map((part) => part.trim());
      this.enter(wikilink(target, [{ type: "text", value: label || target }]), token);
    },
  },
  exit: {
    wikilink(token) {
      this.exit(token);
    },
  },
};
