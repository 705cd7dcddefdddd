import type { Schemas } from "../api/types";
import { pageReference } from "../wiki/links";

type Source = Pick<
  Schemas["Answer"]["sources"][number],
  "title" | "excerpt" | "path" | "line" | "source_path" | "source_line"
>;

const CITATION = /<sup>\[(\d+)\]<\/sup>/g;
const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/g;

/** A lookup's answer as markdown that cites the way a brief does. */
export function withFootnotes({
  answer_markdown,
  sources,
}: {
  answer_markdown: string;
  sources: Source[];
}): string {
  const notes = sources.map(({ title, excerpt, path, line, source_path, source_line }, index) => {
    const href = source_path ? pageReference(source_path, source_line) : pageReference(path, line);
    return `[^${index + 1}]: “${asText(excerpt)}” [${asText(title)}](<${href}>)`;
  });
  const cited = notes.filter((_, index) => answer_markdown.includes(`<sup>[${index + 1}]</sup>`));
  return [answer_markdown.replace(CITATION, "[^$1]"), ...cited].join("\n\n");
}

function asText(text: string): string {
  return text.replace(/\s+/g, " ").replace(ASCII_PUNCTUATION, "\\$&");
}
