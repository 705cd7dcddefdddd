// Both only in a notice's first line: below it, the office quotes what others wrote.
const HOW_TO_ANSWER = /^(.*) Answer with `\/answer (request-\d+)[^`\n]*`\./;
const HOW_TO_REVIEW = /^(.*): `\/task approve [^`\n]*` or `[^`\n]*`/;

/** What a notice of the office is about, and its text without the commands that the page has buttons for. */
export function readNotice(content: string) {
  return {
    text: content.replace(HOW_TO_ANSWER, "$1").replace(HOW_TO_REVIEW, "$1"),
    taskId: /^task-\d+/.exec(content)?.[0],
    requestId: HOW_TO_ANSWER.exec(content)?.[2],
  };
}
