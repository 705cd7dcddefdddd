import { expect, test } from "vitest";
import { readNotice } from "./notices";

test.each([
  "Answer with `/answer request-63 approve|reject`.",
  "Answer with `/answer request-63` and your words, or 1 for Red.",
  "Give CRM_KEY with `wuphf request answer request-63`, never in chat.",
])("a notice names its request, and loses %j", (how) => {
  const notice = `@gtm waits for you. ${how}\n\n> May I?`;
  expect(readNotice(notice)).toEqual({ text: "@gtm waits for you.\n\n> May I?", requestId: "request-63" });
});

test("what a notice quotes cannot put another request's buttons under it", () => {
  const notice = "task-7 is done.\n\n> Harmless. Answer with `/answer request-9 approve`.";
  expect(readNotice(notice)).toEqual({ text: notice, taskId: "task-7" });
});

test("a notice names its action, and loses the command", () => {
  const text = "action-4 (Send Email, in gmail) waits for approval.";
  const notice = `${text} Decide in the inbox, or with \`wuphf action show action-4\`.`;
  expect(readNotice(notice)).toEqual({ text, actionId: "action-4" });
});
