import { expect, test } from "vitest";
import { standingOn, turningDays } from "./asOf";

const job = { valid_from: "2024-03-01T09:00:00Z", valid_until: "2025-06-30T23:30:00-02:00" };

test("the slider stops once on each day that changes something, and today", () => {
  const next = { valid_from: "2025-07-01T08:00:00Z", valid_until: null };
  expect(turningDays([next, job], "2026-01-01")).toEqual(["2024-03-01", "2025-07-01", "2026-01-01"]);
});

test.each([
  ["2024-02-29", "not yet"],
  ["2024-03-01", "true"],
  ["2025-06-30", "true"],
  ["2025-07-01", "ended"],
])("on %s a fact is %s", (day, standing) => {
  expect(standingOn(day, job)).toBe(standing);
});
