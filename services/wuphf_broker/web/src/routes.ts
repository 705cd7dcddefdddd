/** The addresses within the office, and how to read them back. */

export const WIKI_URL = "/wiki";
export const INBOX_URL = "/inbox";
export const USAGE_URL = "/usage";
export const HEALTH_URL = "/health";
export const WELCOME_URL = "/welcome";

export function channelUrl(slug: string, messageId?: number | null): string {
  return `/channels/${slug}${query({ message: messageId })}`;
}

export function threadUrl(channel: string, thread: number, message?: number): string {
  return `/channels/${channel}${query({ thread, message })}`;
}

export function agentPanelUrl(channel: string, agent: string): string {
  return `/channels/${channel}${query({ agent })}`;
}

export const agentUrl = oneOrAll("/agents");
export const taskUrl = oneOrAll("/tasks");
export const skillUrl = oneOrAll("/skills");
export const settingsUrl = oneOrAll("/settings");

export function lookupUrl(question: string): string {
  return `/search${query({ q: question, ask: question })}`;
}

export function searchUrl(words: string, type?: string): string {
  return `/search${query({ q: words, type })}`;
}

export function folderUrl(folder: string): string {
  return `${WIKI_URL}${query({ filter: `${folder}/` })}`;
}

/** A place in a page: a heading or footnote, or lines of its source, and words within those. */
export type Place = { section?: string; line?: number; end?: number; quote?: string };

export function pageUrl(path: string, place: Place = {}): string {
  return `${WIKI_URL}/${path.split("/").map(encodeURIComponent).join("/")}${query(place)}`;
}

/** The other ways to look at a page than reading it. */
export type PageView = "edit" | "upkeep" | "history" | "facts" | "graph";

export function pageViewUrl(path: string, view: PageView): string {
  return `${pageUrl(path)}${query({ view })}`;
}

/** The router's own parameter would turn a "%2F" in a file's name into a slash. */
export function pagePathIn(pathname: string): string {
  return decodeIfEncoded(pathname.slice(WIKI_URL.length + 1));
}

export function placeIn(parameters: URLSearchParams): Place {
  return {
    section: parameters.get("section") ?? undefined,
    line: ordinal(parameters.get("line")),
    end: ordinal(parameters.get("end")),
    quote: parameters.get("quote") ?? undefined,
  };
}

export function ordinal(text: string | null): number | undefined {
  const number = Number(text);
  return Number.isSafeInteger(number) && number > 0 ? number : undefined;
}

/** People write links by hand, so a "%" need not start an escape. */
export function decodeIfEncoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function oneOrAll(all: string) {
  return (name?: string) => (name ? `${all}/${encodeURIComponent(name)}` : all);
}

function query(parameters: Record<string, string | number | null | undefined>): string {
  const given = Object.entries(parameters).flatMap(([name, value]) => (value ? [[name, `${value}`]] : []));
  return given.length ? `?${new URLSearchParams(given)}` : "";
}
