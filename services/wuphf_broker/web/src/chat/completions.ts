/** What the word at the caret could become: a mention anywhere, a command at the start. */

export type Choice = { word: string; usage?: string; about: string };
export type Completion = { start: number; choices: Choice[] };

const MOST_CHOICES = 8;
const UNFINISHED = /(?:^\/|(?<![\w.@/-])@)[\w-]*$/;

export function completionAt(text: string, caret: number, known: readonly Choice[]): Completion | undefined {
  const found = UNFINISHED.exec(text.slice(0, caret));
  if (!found) return undefined;
  const typed = found[0].toLowerCase();
  const alike = known.filter(({ word }) => word[0] === typed[0]);
  const byWord = alike.filter(({ word }) => word.startsWith(typed));
  const byName = alike.filter(({ about }) => typed[0] === "@" && `@${about}`.toLowerCase().startsWith(typed));
  const choices = [...new Set([...byWord, ...byName])].sort(
    (a, b) => +(b.word === typed) - +(a.word === typed),
  );
  return choices.length ? { start: found.index, choices: choices.slice(0, MOST_CHOICES) } : undefined;
}
