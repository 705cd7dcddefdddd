import { expect, test } from "vitest";
import { withEdits } from "./edits";

test("edits are made in turn, and word for word", () => {
  const edits = [
    { old: "b", new: "$& c" },
    { old: "c", new: "d" },
  ];

  expect(withEdits("a\r\nb", edits)).toBe("a\r\n$& d");
});

test.each(["gone", "b and b"])("an edit has no place in %j", (source) => {
  expect(withEdits(source, [{ old: "b", new: "c" }])).toBeUndefined();
});
