import { useQuery } from "@tanstack/react-query";
import { api, bodyOf } from "../api/client";
import type { WikiDocument } from "../api/types";
import { Catalog } from "./catalog";

// A link may lead to any of them.
const EVERY_KIND: WikiDocument["type"][] = ["page", "artifact", "notebook"];

export function useCatalog() {
  return useQuery({
    queryKey: ["get", "/api/wiki/catalog"],
    queryFn: async ({ signal }) => {
      const query = { type: EVERY_KIND };
      const { articles } = await bodyOf(api.GET("/api/wiki/catalog", { params: { query }, signal }));
      return new Catalog(articles);
    },
  });
}

export function usePageText(path: string) {
  return useQuery({
    queryKey: ["get", "/api/wiki/read", path],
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
