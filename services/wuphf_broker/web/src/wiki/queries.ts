import { queryOptions, useQuery } from "@tanstack/react-query";
import { api, bodyOf, useRead } from "../api/client";
import type { WikiDocument } from "../api/types";
import { Catalog, isMarkdown } from "./catalog";

// A link may lead to any of them.
const EVERY_KIND: WikiDocument["type"][] = ["page", "artifact", "notebook"];

export const catalogQuery = queryOptions({
  queryKey: ["get", "/api/wiki/catalog"],
  queryFn: async ({ signal }) => {
    const query = { type: EVERY_KIND };
    const { articles } = await bodyOf(api.GET("/api/wiki/catalog", { params: { query }, signal }));
    return new Catalog(articles);
  },
});

export function useCatalog(enabled = true) {
  return useQuery({ ...catalogQuery, enabled });
}

export function usePageText(path: string) {
  return useQuery({
    queryKey: ["get", "/api/wiki/read", path],
    queryFn: ({ signal }) =>
      textOf(api.GET("/api/wiki/read", { params: { query: { path } }, parseAs: "text", signal })),
  });
}

export function useVersionText(path: string, version: string) {
  return useQuery({
    // Not under its route, since no write changes it.
    queryKey: ["version", version, path],
    enabled: Boolean(version),
    queryFn: ({ signal }) =>
      textOf(api.GET("/api/wiki/version", { params: { query: { path, version } }, parseAs: "text", signal })),
  });
}

/** What is known about a markdown file, beside its text. */
export function useArticle(path: string) {
  return useRead("get", "/api/wiki/article", { params: { query: { path } } }, { enabled: isMarkdown(path) });
}

/** An empty file comes with no body. */
async function textOf(call: Promise<{ data?: string }>): Promise<string> {
  return (await call).data ?? "";
}
