import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import { expect, test } from "vitest";
import { rehypeCitedLines } from "./citedLines";

function marked(text: string, quote: string): string {
  const cited = (
    <ReactMarkdown rehypePlugins={[[rehypeCitedLines, { first: 1, last: 1, quote }]]}>{text}</ReactMarkdown>
  );
  return renderToStaticMarkup(cited).replaceAll(' data-cited="true"', "!");
}

test.each([
  ["Hi. Ana left. Bye.", "Ana left.", "<p>Hi. <mark!>Ana left</mark>. Bye.</p>"],
  [
    "So **Ana** has\nleft",
    "**Ana** has left",
    "<p>So <strong><mark!>Ana</mark></strong><mark!> has\nleft</mark></p>",
  ],
  ["😀 𠮷田さんは東京にいる。", "𠮷田さんは東京", "<p>😀 <mark!>𠮷田さんは東京</mark>にいる。</p>"],
  ["Changed since.", "Ana left.", "<p!>Changed since.</p>"],
  ["No letters.", "…", "<p!>No letters.</p>"],
])("in %j the quote %j is marked, or else its block", (text, quote, html) => {
  expect(marked(text, quote)).toBe(html);
});
