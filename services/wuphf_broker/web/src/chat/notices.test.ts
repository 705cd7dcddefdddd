import { expect, test } from "vitest";
import { readNotice } from "./notices";

test("a notice names its request, and loses the command", () => {
  const notice = "@gtm waits for you. Answer with `/answer request-63 approve|reject`.\n\n> May I?";
  expect(readNotice(notice)).toEqual({ text: "@gtm waits for you.\n\n> May I?", requestId: "request-63" });
});

test("what a notice quotes cannot put another request's buttons under it", () => {
  const notice = "task-7 is done.\n\n> Harmless. Answer with `/answer request-9 approve`.";
  expect(readNotice(notice)).toEqual({ text: notice, taskId: "task-7" });
});
