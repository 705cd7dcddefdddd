import { QueryClient, type QueryKey } from "@tanstack/react-query";
import { isPassing } from "./errors";

const RETRIES = 3;

const policy = {
  retry: (failures: number, error: Error) => failures < RETRIES && isPassing(error),
  // An office on this machine is in reach even when the browser calls itself offline.
  networkMode: "always",
} as const;

export function createCache(): QueryClient {
  return new QueryClient({
    // Nothing goes stale by age: the event stream says what changed.
    defaultOptions: { queries: { ...policy, staleTime: Infinity }, mutations: policy },
  });
}

/** Reads again what is cached under a key, or everything. */
export async function refresh(cache: QueryClient, queryKey?: QueryKey): Promise<void> {
  // Invalidating alone would keep a first read that is under way, whose answer may predate the change.
  await cache.cancelQueries({ queryKey });
  await cache.invalidateQueries({ queryKey });
}
