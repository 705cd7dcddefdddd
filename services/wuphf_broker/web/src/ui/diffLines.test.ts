import { expect, test } from "vitest";
import { diffLines } from "./diffLines";

test("a changed line that looks like a file's heading is still a changed line", () => {
  const diff = "--- a/x.sql\n+++ b/x.sql\n@@ -1,2 +1,2 @@\n--- old\n+++ new\n same\nIt is cut off here.";

  expect(diffLines(diff)).toEqual([
    { kind: "file", text: "x.sql" },
    { kind: "removed", text: "-- old" },
    { kind: "added", text: "++ new" },
    { kind: "same", text: "same" },
    { kind: "remark", text: "It is cut off here." },
  ]);
});
