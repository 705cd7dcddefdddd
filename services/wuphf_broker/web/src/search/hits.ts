import { keepPreviousData } from "@tanstack/react-query";
import { useDebounce } from "use-debounce";
import { useRead } from "../api/client";
import type { Hit } from "../api/types";
import { entityUrl, refOf } from "../entities/facts";
import { channelUrl, pageUrl } from "../routes";

export const QUERY_CHARACTERS = 500;
const TYPING_PAUSE_MS = 150;

/** Follows words as they are typed. */
export function useHits(typed: string, count: number, type?: Hit["type"]) {
  const [q] = useDebounce(typed, TYPING_PAUSE_MS);
  const query = { q, k: count, type: type && [type] };
  // Any message or commit may change the answer, so each visit asks again.
  const options = { enabled: Boolean(q), staleTime: 0, placeholderData: keepPreviousData };
  return useRead("get", "/api/search", { params: { query } }, options);
}

export function hitUrl({ type, title, channel, message_id, path, line, end_line }: Hit): string {
  if (channel) return channelUrl(channel, message_id);
  // A fact's own line is a row of JSON.
  const entity = type === "fact" && refOf(title);
  return entity ? entityUrl(entity) : pageUrl(path, { line, end: end_line });
}
