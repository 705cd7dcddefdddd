import type { Schemas } from "../api/types";

export type Budget = Schemas["Budget"];
export type Spent = Schemas["Spent"];
export type Totals = Schemas["Totals"];
export type DaySpent = Spent & { day: string };

export const DAYS = 30;
const DAY_MS = 86_400_000;

export const BUDGET_NAMES: Record<Budget["share"], string> = {
  daily: "Turns and lookups",
  background: "Background jobs",
  task: "One task",
};

/** As the office reckons it: the priced and the unpriced part add up, and a limit of 0 stops the work. */
export function shareUsed({ spent, limit }: Pick<Budget, "spent" | "limit">): number {
  return limit.usd && limit.tokens ? spent.usd / limit.usd + spent.tokens / limit.tokens : 1;
}

/** Of the tokens sent to a model, the share that it read from its cache. */
export function cacheShare(used: Totals): number {
  return used.cache_read_tokens / (tokensIn(used) || 1);
}

export function tokensIn(used: Totals): number {
  return used.input_tokens + used.cache_read_tokens + used.cache_creation_tokens;
}

/** Rounded down, so that only a budget that is used up reads 100%. */
export function percent(share: number): string {
  return share > 0 && share < 0.01 ? "<1%" : `${Math.floor(share * 100 + 1e-9)}%`;
}

/** As `2026-03-09`. */
export function todayIn(timeZone: string): string {
  return new Date().toLocaleDateString("sv", { timeZone });
}

/** Oldest first, with the days on which nothing was spent, which the report leaves out. */
export function lastDays(
  reported: Schemas["SpentOnDay"][],
  share: Budget["share"],
  today: string,
): DaySpent[] {
  return Array.from({ length: DAYS }, (_, number) => {
    const day = new Date(Date.parse(today) - (DAYS - 1 - number) * DAY_MS).toISOString().slice(0, 10);
    const found = reported.find((each) => each.day === day && each.share === share);
    return { day, usd: 0, tokens: 0, ...found?.spent };
  });
}
