import { expect, test } from "vitest";
import { splitFrontMatter } from "./frontMatter";

test("properties keep their spelling, and the body its line numbers", () => {
  const { frontMatter, body } = splitFrontMatter("---\r\nversion: 1.10\r\ntags: [a, b]\r\n---\r\n# Title");

  expect(frontMatter?.properties).toEqual([
    ["version", ["1.10"]],
    ["tags", ["a", "b"]],
  ]);
  expect(body.split("\n").indexOf("# Title")).toBe(4);
});

test("an empty block is dropped", () => {
  expect(splitFrontMatter("---\n---\nText").body).toBe("\n\nText");
});

test.for([
  ["prose between two rules", "---\nJust a sentence.\n---\nText"],
  ["broken YAML", "---\ntags: [a\n---\nText"],
  ["YAML that holds itself", "---\nloop: &a [*a]\n---\nText"],
  ["a block that never ends", "---\ntitle: Open\nText"],
] as const)("%s stays in the body", ([, text]) => {
  expect(splitFrontMatter(text)).toEqual({ body: text });
});
