import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { remarkLiteralMarks } from "./chatSyntax";
import { remarkHideNothing } from "./hideNothing";

function shown(text: string): string {
  const plugins = [remarkGfm, remarkHideNothing, remarkLiteralMarks];
  return renderToStaticMarkup(<ReactMarkdown remarkPlugins={plugins}>{text}</ReactMarkdown>).replace(
    /<[^>]*>/g,
    "",
  );
}

test.each([
  "Hi.\n\n[//]: # (walrus)",
  "Hi.\n\n[^1]: walrus",
  "Hi.[^1]\n\n[^1]: One.\n\n[^1]: walrus",
  "| a |\n|---|\n| b | walrus |",
  "```js walrus\nx\n```",
])("no word of %j is lost", (text) => {
  expect(shown(text)).toContain("walrus");
});

test.each([
  ["[a][1]\n\n[1]: https://example.com", "a"],
  ["2*3*4 in __init__.py", "2*3*4 in __init__.py"],
  ["*so* **很**好", "so 很好"],
])("%j reads %j", (text, words) => {
  expect(shown(text)).toBe(words);
});
