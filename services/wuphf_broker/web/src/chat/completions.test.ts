import { expect, test } from "vitest";
import { completionAt } from "./completions";

const KNOWN = [
  { word: "@gtm", about: "Growth Lead" },
  { word: "@eng", about: "Engineer" },
  { word: "/tasks", about: "The tasks" },
  { word: "/task", about: "One task" },
];

test.each([
  ["Ask @E", ["@eng"]],
  ["(@gro", ["@gtm"]],
  ["/ta", ["/tasks", "/task"]],
  ["/task", ["/task", "/tasks"]],
  ["see /ta", undefined],
  ["mail@e", undefined],
  ["@eng ", undefined],
])("%s offers %s", (text, words) => {
  expect(completionAt(text, text.length, KNOWN)?.choices.map(({ word }) => word)).toEqual(words);
});
