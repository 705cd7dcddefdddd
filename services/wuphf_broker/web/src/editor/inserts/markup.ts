/** The markdown that the inserts write. Titles and quotes in it stay words, whatever they hold. */

import type { Hit, WikiDocument } from "../../api/types";
import { type Catalog, fileName, foldersOf } from "../../wiki/catalog";
import { isArtifact } from "../../wiki/paths";

const MARKUP = /[\\`*[\]<~]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)/g;
const UNFIT_FOR_WIKILINK = /[[\]|#\n]/;
const QUOTE_CHARACTERS = 600;

/** By the shortest name from `team/` that finds the page. One that no wikilink can spell gets a plain link. */
export function linkTo(page: WikiDocument, words: string, from: string, catalog: Catalog): string {
  const label = words || page.title;
  const short = page.path.replace(/^team\/|\.md$/g, "");
  const name = catalog.named(short, from) === page ? short : page.path;
  if (UNFIT_FOR_WIKILINK.test(name + label)) return `[${asWords(label)}](${addressOf(page.path, from)})`;
  return label === name ? `[[${name}]]` : `[[${name}|${label}]]`;
}

export type Decision = { title: string; date: string; rationale: string; alternatives: string };

export function decisionBlock({ title, date, rationale, alternatives }: Decision): string {
  const paragraphs = [
    `**Decision, ${date}: ${asWords(title)}**`,
    rationale && `Why: ${rationale}`,
    alternatives && `Instead of: ${alternatives}`,
  ];
  const lines = paragraphs.filter(Boolean).join("\n\n").split("\n");
  return lines.map((line) => `> ${line}`.trimEnd()).join("\n");
}

type Passage = Pick<Hit, "text" | "title" | "path" | "line" | "date">;

/** A source with no title goes by a hash, which tells a reader less than where and when it came from. */
export function sourceName({ title, path, date }: Passage): string {
  if (!isArtifact(path) || fileName(path) !== `${title}.md`) return title;
  return [foldersOf(path).at(-1), date?.slice(0, 10)].filter(Boolean).join(", ");
}

/** In the form of a brief's footnotes, so that the reader opens the passage. */
export function passageSource(hit: Passage, from: string): string {
  const letters = [...hit.text];
  const quote = letters.slice(0, QUOTE_CHARACTERS).join("") + (letters.length > QUOTE_CHARACTERS ? "…" : "");
  return `“${asWords(quote)}” [${asWords(sourceName(hit))}](${addressOf(hit.path, from)}#L${hit.line}).`;
}

export function webSource(address: URL, title: string, quote: string): string {
  const link = `[${asWords(title || address.host)}](${withoutParentheses(address.href)}).`;
  return quote ? `“${asWords(quote)}” ${link}` : link;
}

export function freeLabel(page: string): string {
  let number = 1;
  while (page.includes(`[^${number}]`)) number++;
  return `[^${number}]`;
}

function asWords(text: string): string {
  return text.trim().replace(/\s+/g, " ").replace(MARKUP, "\\$&");
}

function addressOf(path: string, from: string): string {
  const encoded = path.split("/").map(encodeURIComponent).join("/");
  return "../".repeat(foldersOf(from).length) + withoutParentheses(encoded);
}

function withoutParentheses(address: string): string {
  return address.replaceAll("(", "%28").replaceAll(")", "%29");
}
