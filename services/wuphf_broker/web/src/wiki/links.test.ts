import { expect, test } from "vitest";
import { Catalog } from "./catalog";
import { pageReference, type Reference, resolve } from "./links";

const catalog = new Catalog(
  [
    "team/index.md",
    "team/projects/launch-plan.md",
    "team/vault/index.md",
    "team/vault/docs/100% sure.md",
    "team/vault/docs/C# notes.md",
    "team/vault/docs/Café.md",
    "team/vault/docs/setup.md",
  ].map((path) => ({ path, title: path, type: "page", version: "", occurred_at: null })),
);
const from = "team/vault/docs/setup.md";

test.for<[string, Reference, string]>([
  ["a name", { name: "launch-plan" }, "team/projects/launch-plan.md"],
  ["the end of a path", { name: "projects/launch-plan" }, "team/projects/launch-plan.md"],
  ["a name in other case, with spaces", { name: "Launch Plan" }, "team/projects/launch-plan.md"],
  ["a name in another Unicode form", { name: "Cafe\u0301" }, "team/vault/docs/Café.md"],
  ["the nearest of two namesakes", { name: "index", from }, "team/vault/index.md"],
  ["the shortest of two namesakes, from chat", { name: "index" }, "team/index.md"],
  ["a relative name", { name: "../index", from }, "team/vault/index.md"],
  ["a relative link", { href: "../../index.md", from }, "team/index.md"],
  ["a link without .md", { href: "../index", from }, "team/vault/index.md"],
  ["a link from a vault's own root", { href: "/docs/setup.md", from }, from],
  ["a link from the wiki's root, in a page", { href: "team/index.md", from }, "team/index.md"],
  ["a link with a stray %", { href: "100% sure.md", from }, "team/vault/docs/100% sure.md"],
  ["a path with a #", { href: pageReference("team/vault/docs/C# notes.md") }, "team/vault/docs/C# notes.md"],
  ["a section of the same page", { href: "#install", from }, from],
])("finds the page for %s", ([, reference, path]) => {
  expect(resolve(reference, catalog).document?.path).toBe(path);
});

test.for<[string, Reference]>([
  ["an unknown name", { name: "roadmap" }],
  ["half a name", { name: "plan" }],
  ["a name in the wrong folder", { name: "people/launch-plan" }],
  ["a relative link to a page that lies elsewhere", { href: "launch-plan.md", from }],
])("finds no page for %s", ([, reference]) => {
  expect(resolve(reference, catalog).document).toBeUndefined();
});

test("a fragment names a section or a line", () => {
  expect(resolve({ name: "setup#First steps" }, catalog).place).toEqual({ section: "First steps" });
  expect(resolve({ href: pageReference(from, "12") }, catalog).place).toEqual({ line: 12 });
});
