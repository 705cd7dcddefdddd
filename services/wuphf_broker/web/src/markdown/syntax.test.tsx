import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { remarkMentions, remarkWikiPaths } from "./chatSyntax";
import { rehypeCitedLines } from "./citedLines";
import { remarkWikilinks } from "./wikilinks";

function html(text: string, citedLine?: number): string {
  return renderToStaticMarkup(
    <ReactMarkdown
      remarkPlugins={[remarkGfm, remarkWikilinks, remarkWikiPaths, [remarkMentions, ["eng"]]]}
      rehypePlugins={citedLine ? [[rehypeCitedLines, { first: citedLine, last: citedLine }]] : []}
    >
      {text}
    </ReactMarkdown>,
  );
}

test.for([
  ["[[setup]]", 'data-wikilink="setup">setup<'],
  ["![[setup]]", '<p><a href="" data-wikilink="setup">'],
  ["[[setup#Install | the guide]]", 'data-wikilink="setup#Install">the guide<'],
  ["[[a *b* c]]", 'data-wikilink="a *b* c"'],
  ["[[setup]]\n\n[setup]: other.md", 'data-wikilink="setup"'],
  ["| a |\n|---|\n| [[setup\\|guide]] |", 'data-wikilink="setup">guide<'],
] as const)("%j is a wikilink", ([text, expected]) => {
  expect(html(text)).toContain(expected);
});

test.for(["`[[setup]]`", "\\[[setup]]", "[[]]", "[[set\nup]]", "[[setup]", "[[1]](https://example.com)"])(
  "%j is no wikilink",
  (text) => {
    expect(html(text)).not.toContain("data-wikilink");
  },
);

test.for([
  ["Saved to team/plans/launch.md.", '<a href="/team/plans/launch.md">team/plans/launch.md</a>.'],
  ["(team/launch.md:12)", '(<a href="/team/launch.md#L12">team/launch.md:12</a>)'],
  ["`team/Launch plan.md`", '<a href="/team/Launch%20plan.md"><code>team/Launch plan.md</code></a>'],
] as const)("the path in %j is a link", ([text, expected]) => {
  expect(html(text)).toContain(expected);
});

test.for(["steam/launch.md", "team/launch.mdx", "```\nteam/launch.md\n```", "`team/*.md`"])(
  "%j holds no link",
  (text) => {
    expect(html(text)).not.toContain("<a ");
  },
);

test("only a tagged name is a mention", () => {
  expect(html("@Eng and @nobody")).toBe('<p><strong data-mention="true">@Eng</strong> and @nobody</p>');
});

test("a cited line marks the innermost block that stands on it", () => {
  const marked = html("Intro\n\n- outer\n  - inner\n- last", 4).match(/<\w+ data-cited[^<]*/g);

  expect(marked).toEqual(['<li data-cited="true">inner']);
});
