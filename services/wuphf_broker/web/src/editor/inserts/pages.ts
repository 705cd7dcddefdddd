import type { CompletionSource } from "@codemirror/autocomplete";
import type { WikiDocument } from "../../api/types";
import type { Catalog } from "../../wiki/catalog";
import { linkTo } from "./markup";

const MOST_PAGES = 8;

/** The pages whose title or path holds every word, those whose title starts so first. */
export function pagesMatching(typed: string, catalog: Catalog, except: string): WikiDocument[] {
  const wanted = typed.trim().toLowerCase();
  const words = wanted.split(/\s+/);
  const startsSo = ({ title }: WikiDocument) => Number(title.toLowerCase().startsWith(wanted));
  return catalog.documents
    .filter(({ type, path }) => type === "page" && path !== except)
    .filter(({ title, path }) => words.every((word) => `${title} ${path}`.toLowerCase().includes(word)))
    .sort((a, b) => startsSo(b) - startsSo(a))
    .slice(0, MOST_PAGES);
}

/** Offers pages after `[[`. */
export function completeLinks(path: string, catalog: Catalog): CompletionSource {
  return (context) => {
    const opened = context.matchBefore(/\[\[[^[\]|#]*/);
    if (!opened) return null;
    // Within a link that is already closed, the choice replaces all of it.
    const rest = /^[^[\]\n]*\]\]/.exec(context.state.sliceDoc(context.pos, context.pos + 300))?.[0] ?? "";
    const label = /\|(.*)\]\]/.exec(rest)?.[1] ?? "";
    return {
      from: opened.from,
      to: context.pos + rest.length,
      filter: false,
      options: pagesMatching(opened.text.slice(2), catalog, path).map((page) => ({
        label: page.title,
        detail: page.path,
        apply: linkTo(page, label, path, catalog),
      })),
    };
  };
}
