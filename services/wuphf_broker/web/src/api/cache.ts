import { QueryClient, type QueryFilters } from "@tanstack/react-query";
import { isPassing } from "./errors";

const RETRIES = 3;
const BURST_MS = 200;
const REST_FACTOR = 4;
const LONGEST_REST_MS = 3000;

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

/** The start of the paths of some routes. A read's key is `["get", path, …]`. */
export type Route = `/api${string}`;

/** Reads again what is cached of these routes. */
export async function refreshRoutes(cache: QueryClient, routes: readonly Route[]): Promise<void> {
  const filters = reading(routes);
  // Invalidating alone would keep a first read that is under way, whose answer may predate the change.
  await cache.cancelQueries(filters);
  await cache.invalidateQueries(filters);
}

const due = new Set<Route>();
const lastTookMs = new Map<Route, number>();

/** For events, which come in bursts that should share one refresh. A costly read is repeated less often. */
export function refreshSoon(cache: QueryClient, routes: readonly Route[]): void {
  for (const route of routes.filter((each) => !due.has(each))) {
    due.add(route);
    setTimeout(
      async () => {
        // A read that is under way may predate the change. Cancelling it instead could starve a slow one.
        await cache.refetchQueries(
          { ...reading([route]), fetchStatus: "fetching" },
          { cancelRefetch: false },
        );
        due.delete(route);
        const began = performance.now();
        await cache.invalidateQueries(reading([route]));
        lastTookMs.set(route, performance.now() - began);
      },
      Math.min(BURST_MS + REST_FACTOR * (lastTookMs.get(route) ?? 0), LONGEST_REST_MS),
    );
  }
}

function reading(routes: readonly Route[]): QueryFilters {
  return { predicate: ({ queryKey: [, path] }) => routes.some((route) => `${path}`.startsWith(route)) };
}
