/** The wiki's markdown for CodeMirror, styled as it is typed. Every character of it stays in view. */

import { commonmarkLanguage } from "@codemirror/lang-markdown";
import { HighlightStyle, Language, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import { GFM, type InlineParser, type MarkdownConfig, type MarkdownParser } from "@lezer/markdown";

const OPEN = "[".charCodeAt(0);
const LONGEST_LINK = 600;

function bracketed(name: string, pattern: RegExp): InlineParser {
  return {
    name,
    before: "Link",
    parse(context, next, start) {
      const found = next === OPEN && pattern.exec(context.slice(start, start + LONGEST_LINK));
      return found ? context.addElement(context.elt(name, start, start + found[0].length)) : -1;
    },
  };
}

const wikiSyntax: MarkdownConfig = {
  defineNodes: [
    { name: "Wikilink", style: tags.link },
    { name: "Citation", style: tags.annotation },
    { name: "FrontMatter", block: true, style: tags.documentMeta },
  ],
  parseInline: [bracketed("Wikilink", /^\[\[[^[\]\n]+\]\]/), bracketed("Citation", /^\[\^[\w-]+\]/)],
  parseBlock: [
    {
      // Otherwise its closing dashes would make a heading of it.
      name: "FrontMatter",
      before: "HorizontalRule",
      parse(context, line) {
        const isFence = () => line.text.trimEnd() === "---";
        if (context.lineStart > 0 || !isFence() || !context.peekLine().includes(":")) return false;
        while (context.nextLine() && !isFence());
        const end = context.lineStart + line.text.length;
        context.nextLine();
        context.addElement(context.elt("FrontMatter", 0, end));
        return true;
      },
    },
  ],
};

const serif = { fontFamily: "var(--serif)", fontWeight: "500", lineHeight: "1.3" };
const code = { fontFamily: "var(--mono)", fontSize: "0.85em" };

const look = HighlightStyle.define([
  { tag: tags.heading1, ...serif, fontSize: "2.1em" },
  { tag: tags.heading2, ...serif, fontSize: "1.5em" },
  { tag: [tags.heading, tags.strong], fontWeight: "650" },
  { tag: tags.emphasis, fontStyle: "italic" },
  { tag: tags.strikethrough, textDecoration: "line-through" },
  { tag: tags.link, color: "var(--accent)" },
  { tag: tags.annotation, color: "var(--accent)", fontSize: "0.75em", verticalAlign: "0.3em" },
  { tag: tags.monospace, ...code, background: "var(--sunken)" },
  { tag: [tags.documentMeta, tags.comment, tags.url], ...code, color: "var(--muted)" },
  { tag: [tags.processingInstruction, tags.contentSeparator], color: "var(--muted)" },
]);

// `markdown()` would bring parsers for HTML, CSS and JavaScript, and HTML in a page is only text.
const parser = (commonmarkLanguage.parser as MarkdownParser).configure([GFM, wikiSyntax]);

export const wikiMarkdown = [new Language(commonmarkLanguage.data, parser), syntaxHighlighting(look)];
