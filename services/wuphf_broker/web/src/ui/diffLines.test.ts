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

test("an empty file and an executable one are not passed over", () => {
  const empty = "diff --git a/a b b/a b\nnew file mode 100644\nindex 0000000..e69de29\n";
  const script = "diff --git a/run b/run\nnew file mode 100755\n--- /dev/null\n+++ b/run\n@@ -0,0 +1 @@\n+ls";

  expect(diffLines(empty + script).map(({ text }) => text)).toEqual([
    "a b",
    "run",
    "new file mode 100755",
    "⋯",
    "ls",
  ]);
});
