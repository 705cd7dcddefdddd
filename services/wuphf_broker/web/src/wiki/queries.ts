import { type QueryClient, useQuery } from "@tanstack/react-query";
import { api, bodyOf } from "../api/client";
import type { WikiDocument } from "../api/types";
import { Catalog } from "./catalog";

const WIKI_KEY = ["wiki"];
// A link may lead to any of them.
const EVERY_KIND: WikiDocument["type"][] = ["page", "artifact", "notebook"];
const REFRESH_DELAY_MS = 200;

export function useCatalog() {
  return useQuery({
    queryKey: [...WIKI_KEY, "catalog"],
    queryFn: async ({ signal }) => {
      const query = { type: EVERY_KIND };
      const { articles } = await bodyOf(api.GET("/api/wiki/catalog", { params: { query }, signal }));
      return new Catalog(articles);
    },
  });
}

export function usePageText(path: string) {
  return useQuery({
    queryKey: [...WIKI_KEY, "page", path],
    queryFn: async ({ signal }) => {
      const { data } = await api.GET("/api/wiki/read", {
        params: { query: { path } },
        parseAs: "text",
        signal,
      });
      // An empty file comes with no body.
      return data ?? "";
    },
  });
}

let isRefreshDue = false;

/** Reads the catalog and the open page again. An import is a burst of commits, which share one refresh. */
export function noteWikiChange(cache: QueryClient): void {
  if (isRefreshDue) return;
  isRefreshDue = true;
  setTimeout(async () => {
    // A read that is under way may predate the change. Cancelling it instead could starve a large wiki's catalog.
    if (cache.isFetching({ queryKey: WIKI_KEY })) {
      await cache.refetchQueries({ queryKey: WIKI_KEY, fetchStatus: "fetching" }, { cancelRefetch: false });
    }
    isRefreshDue = false;
    await cache.invalidateQueries({ queryKey: WIKI_KEY });
  }, REFRESH_DELAY_MS);
}
