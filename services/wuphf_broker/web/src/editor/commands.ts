/** What the toolbar does to the text. Each changes only the selection, its lines, or the end of the page. */

import { EditorSelection, type EditorState, type TransactionSpec } from "@codemirror/state";

export type Edit = (state: EditorState) => TransactionSpec;

const LINE_MARK = /^(#{1,6} |[-*+] (\[[ xX]\] )?|\d+[.)] |> )?/;
const FOOTNOTE = /^\[\^[\w-]+\]:/;

/** Puts a mark such as `**` around the selection, or takes it away. */
export function toggleAround(mark: string): Edit {
  return (state) =>
    state.changeByRange((range) => {
      // Markdown does not take a mark with a space on its inner side.
      const words = state.sliceDoc(range.from, range.to);
      const from = range.to - words.trimStart().length;
      const to = from + words.trim().length;
      const [left, right] = [from - mark.length, to + mark.length];
      const isMarked = left >= 0 && state.sliceDoc(left, from) === mark && state.sliceDoc(to, right) === mark;
      const shift = isMarked ? -mark.length : mark.length;
      return {
        changes: isMarked
          ? [
              { from: left, to: from },
              { from: to, to: right },
            ]
          : [
              { from, insert: mark },
              { from: to, insert: mark },
            ],
        range: EditorSelection.range(from + shift, to + shift),
      };
    });
}

/** Starts the selected lines with a mark such as `- `, in place of any other, or takes it away. */
export function toggleLines(mark: string): Edit {
  return (state) => {
    const { from, to, empty } = state.selection.main;
    const [first, last] = [state.doc.lineAt(from).number, state.doc.lineAt(empty ? to : to - 1).number];
    const lines = Array.from({ length: last - first + 1 }, (_, count) => state.doc.line(first + count))
      .filter(({ text }) => first === last || text.trim())
      .map(({ from, text }) => ({ from, old: LINE_MARK.exec(text)?.[0] ?? "" }));
    const insert = lines.every(({ old }) => old === mark) ? "" : mark;
    const changes = state.changes(lines.map(({ from, old }) => ({ from, to: from + old.length, insert })));
    return { changes, selection: state.selection.map(changes, 1) };
  };
}

export function replaceSelection(text: string): Edit {
  return (state) => state.replaceSelection(text);
}

/** A paragraph of its own, below the cursor's line. */
export function insertBlock(block: string): Edit {
  return ({ doc, selection }) => {
    const line = doc.lineAt(selection.main.to);
    const hasText = (number: number) => number >= 1 && number <= doc.lines && !!doc.line(number).text.trim();
    const before = hasText(line.number) ? "\n\n" : hasText(line.number - 1) ? "\n" : "";
    const isAtEnd = line.number === doc.lines || line.to + 1 === doc.length;
    // At the end of the page the cursor gets a paragraph of its own, to go on in.
    const after = isAtEnd ? "\n\n" : hasText(line.number + 1) ? "\n" : "";
    const changes = { from: line.to, to: isAtEnd ? doc.length : line.to, insert: before + block + after };
    return { changes, selection: { anchor: line.to + (isAtEnd ? changes.insert : before + block).length } };
  };
}

/** `text` after the selection, and the footnote that it cites at the end of the page, unless it is there. */
export function insertCited(text: string, footnote: string): Edit {
  return ({ doc, selection }) => {
    const at = selection.main.to;
    const needsSpace = !text.startsWith("[^") && /\S/.test(doc.sliceString(Math.max(0, at - 1), at));
    const insert = needsSpace ? ` ${text}` : text;
    const page = doc.sliceString(0, at) + insert + doc.sliceString(at);
    const isDefined = `\n${page}`.includes(`\n${FOOTNOTE.exec(footnote)?.[0]}`);
    const appended = isDefined ? [] : [{ from: doc.length, insert: `${gapAfter(page)}${footnote}\n` }];
    return { changes: [{ from: at, insert }, ...appended], selection: { anchor: at + insert.length } };
  };
}

/** Footnotes stand on adjacent lines, a blank line below the text. */
function gapAfter(page: string): string {
  const text = page.trimEnd();
  const wanted = FOOTNOTE.test(text.slice(text.lastIndexOf("\n") + 1)) ? 1 : 2;
  const present = page.endsWith("\n\n") ? 2 : Number(page.endsWith("\n"));
  return "\n".repeat(Math.max(0, wanted - present));
}
