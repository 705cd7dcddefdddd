import { api, bodyOf, useRead } from "../api/client";
import type { Schemas } from "../api/types";
import type { Once } from "../api/useAction";

export type Source = Schemas["PageSource"];

/** Unlike the text that the reader shows, this is the file byte for byte. */
export function useSource(path: string) {
  return useRead("get", "/api/wiki/source", { params: { query: { path } } });
}

export function readSource(path: string): Promise<Source> {
  return bodyOf(api.GET("/api/wiki/source", { params: { query: { path } } }));
}

/** The office refuses it unless the page is still at the `version` that was read, or still missing. */
export function writeSource(path: string, { text, version }: Source, message: string, headers: Once) {
  const mode = version ? "replace" : "create";
  const body = { path, content: text, mode, expected_sha: version, commit_message: message } as const;
  return bodyOf(api.POST("/api/wiki/write", { body, headers }));
}
