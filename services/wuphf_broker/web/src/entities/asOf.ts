import type { Fact } from "./facts";

type Span = Pick<Fact, "valid_from" | "valid_until">;

/** The days on which what is true changes, and today, in order. A slider stops at each. */
export function turningDays(facts: readonly Span[], today: string): string[] {
  const moments = facts.flatMap(({ valid_from, valid_until }) => [valid_from, valid_until ?? today]);
  return [...new Set([...moments, today].map(dayOf))].sort();
}

/** At the end of that day, in UTC. */
export function standingOn(day: string, { valid_from, valid_until }: Span): "true" | "ended" | "not yet" {
  if (dayOf(valid_from) > day) return "not yet";
  return valid_until && dayOf(valid_until) <= day ? "ended" : "true";
}

export function dayOf(moment: string): string {
  return new Date(moment).toISOString().slice(0, 10);
}
