/** Where a link in a page or a message leads. */

import type { WikiDocument } from "../api/types";
import { decodeIfEncoded, ordinal, type Place } from "../routes";
import { type Catalog, foldersOf } from "./catalog";

/** A wikilink's `name` or a markdown link's `href`, and the page that holds it, if a page does. */
export type Reference = ({ name: string } | { href: string }) & { from?: string };

/** Without a `document` the link is broken, and `path` is what it asked for. */
export type Destination = { path: string; place: Place; document: WikiDocument | undefined };

const RELATIVE = /^\.\.?\//;
const LINE_FRAGMENT = /^L(\d+)$/;

/** The `href` of a file from the wiki's root, with a line in the form that git hosts use. */
export function pageReference(path: string, line?: string | number | null): string {
  return `/${path.split("/").map(encodeURIComponent).join("/")}${line ? `#L${line}` : ""}`;
}

export function resolve(
  reference: Reference,
  catalog: Catalog,
  leads: Record<string, string> = {},
): Destination {
  const { from = "" } = reference;
  const isName = "name" in reference;
  const [target = "", fragment] = isName
    ? reference.name.split("#")
    : reference.href.split("#").map(decodeIfEncoded);
  const place = placeOf(fragment);
  if (!target) return { path: from, place, document: catalog.at(from) };

  const fromRoot = join("", target);
  const fromPage = join(from, target);
  const file = (path: string) => catalog.at(path) ?? catalog.at(`${path}.md`);

  let document: WikiDocument | undefined;
  if (RELATIVE.test(target)) {
    document = file(fromPage);
  } else if (isName || !from || target.startsWith("/")) {
    // A name, or a path from the root of an imported vault, is only the end of a path in the wiki.
    document = catalog.at(fromRoot) ?? catalog.named(fromRoot, from);
  } else {
    // Agents know pages by their full paths, and link them so.
    document = file(fromPage) ?? file(fromRoot);
  }
  document ??= catalog.at(leads[target] ?? "");
  const path = isName && !RELATIVE.test(target) ? fromRoot : fromPage;
  return { path: document?.path ?? path, place, document };
}

/** Briefs and lessons cite rows of logs, which the catalog does not list. */
export function isLog(path: string): boolean {
  return path.endsWith(".jsonl");
}

function placeOf(fragment: string | undefined): Place {
  if (!fragment) return {};
  const line = ordinal(LINE_FRAGMENT.exec(fragment)?.[1] ?? null);
  return line ? { line } : { section: fragment };
}

function join(from: string, target: string): string {
  const names = target.startsWith("/") ? [] : foldersOf(from);
  for (const name of target.split("/")) {
    if (name === "..") names.pop();
    else if (name && name !== ".") names.push(name);
  }
  return names.join("/");
}
