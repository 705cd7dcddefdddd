import { expect, test } from "vitest";
import { compare, isClash, merged } from "./merge";

test("changes to different places need no choice", () => {
  const stretches = compare("a\n\nb\n\nc\n", "A\n\nb\n\nc\n", "a\n\nb\n");

  expect(stretches.filter(isClash)).toEqual([]);
  expect(merged(stretches, {})).toBe("A\n\nb\n");
});

test("a clash keeps both sides until one is chosen", () => {
  const stretches = compare("a\n\nb\n", "mine\n\nmy b\n", "theirs\n\ntheir b\n");

  expect(merged(stretches, {})).toBe("theirs\nmine\n\ntheir b\nmy b\n");
  expect(merged(stretches, { 1: "mine", 3: "theirs" })).toBe("mine\n\ntheir b\n");
});

test("a page that both sides created holds both", () => {
  expect(merged(compare("", "mine\n", "theirs\n"), {})).toBe("theirs\nmine\n");
});
