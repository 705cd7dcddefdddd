const WORD = /[\p{L}\p{N}]+/gu;
// A shorter word would light up the start of too many others.
const SHORTEST_PREFIX = 4;

export type Span = { start: number; text: string; isMatch: boolean };

/** A passage, split where the query's words stand. Search stems words, so "link" also marks "linking". */
export function splitAtMatches(passage: string, query: string): Span[] {
  const terms = query.toLowerCase().match(WORD) ?? [];
  const isWanted = (word: string) =>
    terms.some((term) => (term.length < SHORTEST_PREFIX ? word === term : word.startsWith(term)));

  const spans: Span[] = [];
  let start = 0;
  for (const { 0: word, index } of passage.matchAll(WORD)) {
    if (!isWanted(word.toLowerCase())) continue;
    spans.push(
      { start, text: passage.slice(start, index), isMatch: false },
      { start: index, text: word, isMatch: true },
    );
    start = index + word.length;
  }
  return [...spans, { start, text: passage.slice(start), isMatch: false }];
}
