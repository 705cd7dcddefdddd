// Only in a notice's first or last line: between them, the office quotes what others wrote.
const HOW_TO_ANSWER = /^(@\S+ waits for you[^.\n]*\.) .*?`(?:\/|wuphf request )answer (request-\d+).*/;
const HOW_TO_REVIEW = /^(task-\d+ awaits your review): `[^`\n]*` or `[^`\n]*`/;
const HOW_TO_RESUME = /^(task-\d+ is blocked\.) `[^`\n]*` goes on with it\./;
const HOW_TO_DECIDE = /^(action-\d+ .*) Decide in the inbox, or with `[^`\n]*`\./;
const HOW_TO_MERGE = /\n\n`\/task merge .*$/;

/** What a notice of the office is about, and its text without the commands that the page has buttons for. */
export function readNotice(content: string) {
  return {
    text: content
      .replace(HOW_TO_ANSWER, "$1")
      .replace(HOW_TO_REVIEW, "$1")
      .replace(HOW_TO_RESUME, "$1")
      .replace(HOW_TO_DECIDE, "$1")
      .replace(HOW_TO_MERGE, ""),
    taskId: /^task-\d+/.exec(content)?.[0],
    actionId: /^action-\d+/.exec(content)?.[0],
    requestId: HOW_TO_ANSWER.exec(content)?.[2],
  };
}
