import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { type Edit, insertBlock, insertCited, toggleAround, toggleLines } from "./commands";

/** The selection stands between « and ». */
function after(edit: Edit, marked: string): string {
  const selection = { anchor: marked.indexOf("«"), head: marked.indexOf("»") - 1 };
  const before = EditorState.create({ doc: marked.replace(/[«»]/g, ""), selection });
  const { state } = before.update(edit(before));
  const { from, to } = state.selection.main;
  return `${state.sliceDoc(0, from)}«${state.sliceDoc(from, to)}»${state.sliceDoc(to)}`;
}

test.each([
  ["a «b »c", "a **«b»** c"],
  ["a **«b»** c", "a «b» c"],
  ["«»", "**«»**"],
])("bold makes %j into %j", (before, wanted) => expect(after(toggleAround("**"), before)).toBe(wanted));

test.each([
  ["«»", "- «»"],
  ["«a\n\n## b\n»c", "- «a\n\n- b\n»c"],
  ["- a«»", "a«»"],
])("a list makes %j into %j", (before, wanted) => expect(after(toggleLines("- "), before)).toBe(wanted));

test.each([
  ["a«»b\nc", "ab\n\n> B«»\n\nc"],
  ["a«»\n\nc", "a\n\n> B«»\n\nc"],
  ["a\n«»", "a\n\n> B\n\n«»"],
  ["a«»\n", "a\n\n> B\n\n«»"],
])("a block makes %j into %j", (before, wanted) => expect(after(insertBlock("> B"), before)).toBe(wanted));

test.each([
  ["a«»", "a F[^x]«»\n\n[^x]: N\n"],
  ["«a»\n\n[^1]: one\n", "a F[^x]«»\n\n[^1]: one\n[^x]: N\n"],
  ["«»\n\n[^x]: older", "F[^x]«»\n\n[^x]: older"],
])("a fact makes %j into %j", (before, wanted) => {
  expect(after(insertCited("F[^x]", "[^x]: N"), before)).toBe(wanted);
});
