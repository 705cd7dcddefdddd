import { expect, test } from "vitest";
import { lastDays, percent, shareUsed } from "./spending";

test("the priced and the unpriced part of a budget add up", () => {
  expect(shareUsed({ spent: { usd: 5, tokens: 500 }, limit: { usd: 20, tokens: 1000 } })).toBe(0.75);
});

test("a limit of 0 is used up from the start", () => {
  expect(shareUsed({ spent: { usd: 0, tokens: 0 }, limit: { usd: 0, tokens: 1000 } })).toBe(1);
});

test("a share never reads as nothing, or as all, unless it is", () => {
  expect([0, 0.001, 0.29, 0.999, 1].map(percent)).toEqual(["0%", "<1%", "29%", "99%", "100%"]);
});

test("the last days end today, and hold one budget's spending", () => {
  const days = lastDays(
    [
      { day: "2026-02-28", share: "background", spent: { usd: 9, tokens: 0 } },
      { day: "2026-02-28", share: "daily", spent: { usd: 2, tokens: 7 } },
    ],
    "daily",
    "2026-03-01",
  );

  expect(days[0]?.day).toBe("2026-01-31");
  expect(days.slice(-2)).toEqual([
    { day: "2026-02-28", usd: 2, tokens: 7 },
    { day: "2026-03-01", usd: 0, tokens: 0 },
  ]);
});
