import { expect, test } from "vitest";
import { plainText, withBytesOf } from "./bytes";

test.each(["", "a", "\ufeffa\r\nb\r\n", "a\r\n\nb\r\r\n  c \t\n\n", "a\u2028b\u00a0\n"])(
  "%j comes back as it was",
  (source) => expect(withBytesOf(source, plainText(source))).toBe(source),
);

test.each([
  ["\ufeffa\r\nb", "new\na\nb\nc", "\ufeffnew\r\na\r\nb\r\nc"],
  ["a\nb\r\nc\nd\r", "a\nB\nc\nd\n", "a\nB\r\nc\nd\r"],
  ["a\nb\r\nc\n", "a\nb\nnew\nc\n", "a\nb\r\nnew\r\nc\n"],
  ["a\r\nb\nc\r\n", "b\nc\n", "b\nc\r\n"],
  ["a\rb\n\nc", "a\n\nc", "a\r\rc"],
])("%j edited to %j is saved as %j", (source, edited, saved) => {
  expect(withBytesOf(source, edited)).toBe(saved);
  expect(plainText(saved)).toBe(edited);
});
