import { expect, test } from "vitest";
import type { WikiDocument } from "../../api/types";
import { Catalog } from "../../wiki/catalog";
import { freeLabel, linkTo, passageSource } from "./markup";

function page(path: string, title: string): WikiDocument {
  return { path, title, type: "page", version: "", occurred_at: null };
}

test.each([
  [page("team/people/ana.md", "Ana Ruiz"), "[[people/ana|Ana Ruiz]]"],
  [page("team/plan.md", "Plan"), "[[team/plan.md|Plan]]"],
  [page("team/C# (old).md", "C# [old]"), "[C# \\[old\\]](../../team/C%23%20%28old%29.md)"],
])("a link finds %j, also beside a namesake", (target, link) => {
  const catalog = new Catalog([target, page("team/vault/plan.md", "Another plan")]);

  expect(linkTo(target, "", "team/vault/start.md", catalog)).toBe(link);
});

test("a quoted passage opens no markup", () => {
  const hit = { text: "See [this](//x)\n<b>", title: "A *call*", path: "wiki/a.md", line: 3, date: null };

  expect(passageSource(hit, "team/b.md")).toBe(
    "“See \\[this\\](//x) \\<b>” [A \\*call\\*](../wiki/a.md#L3).",
  );
});

test("a citation takes a label that the page does not use", () => {
  expect(freeLabel("a[^1] b[^3]\n\n[^2]: left over")).toBe("[^4]");
});
