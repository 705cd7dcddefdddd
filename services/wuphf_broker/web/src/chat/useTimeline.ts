import { infiniteQueryOptions, useInfiniteQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, bodyOf } from "../api/client";
import type { Message } from "../api/types";
import { extend, useArrivals } from "./arrivals";
import { isAt, type Place } from "./place";

const PAGE_SIZE = 50;
const NO_THREAD = 0;

/** With neither field, the newest messages. */
type Cursor = { since_id?: number; before_id?: number };

/** Pages run from newest to oldest: the "next" page is older, the "previous" one newer. */
function historyQuery({ channel, thread = NO_THREAD }: Place, anchorId: number | undefined) {
  const start: Cursor = anchorId ? { since_id: anchorId - 1 } : {};
  return infiniteQueryOptions({
    queryKey: ["get", "/api/messages", channel, thread, start],
    initialPageParam: start,
    queryFn: async ({ pageParam, signal }) => {
      const query = { channel, thread_id: thread, limit: PAGE_SIZE, ...pageParam };
      return (await bodyOf(api.GET("/api/messages", { params: { query }, signal }))).messages;
    },
    getNextPageParam: (page, _pages, cursor) => olderThan(page, cursor),
    getPreviousPageParam: (page, _pages, cursor) => newerThan(page, cursor),
  });
}

function olderThan(page: Message[], { since_id }: Cursor): Cursor | undefined {
  if (since_id !== undefined) return { before_id: since_id + 1 };
  return page.length === PAGE_SIZE ? { before_id: page[0]?.id } : undefined;
}

function newerThan(page: Message[], { since_id }: Cursor): Cursor | undefined {
  return since_id !== undefined && page.length === PAGE_SIZE ? { since_id: page.at(-1)?.id } : undefined;
}

export type Timeline = ReturnType<typeof useTimeline>;

/** An unbroken run of a place's messages, oldest first: the newest ones, or those around `anchorId`. */
export function useTimeline(place: Place, anchorId: number | undefined) {
  const history = useInfiniteQuery(historyQuery(place, anchorId));
  const { channel, thread } = place;
  const arrivals = useArrivals(channel);
  const { data, hasPreviousPage: hasNewer } = history;

  const messages = useMemo(() => {
    const read = data?.pages.toReversed().flat();
    // Arrivals continue only a run that reaches the present.
    return read && !hasNewer
      ? extend(
          read,
          arrivals.filter((each) => isAt(each, thread)),
        )
      : read;
  }, [data, hasNewer, arrivals, thread]);

  return {
    messages,
    query: history,
    older: history.hasNextPage ? { load: history.fetchNextPage, failed: history.isFetchNextPageError } : null,
    newer: hasNewer ? { load: history.fetchPreviousPage, failed: history.isFetchPreviousPageError } : null,
  };
}
