import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { followEvents, SILENCE_MS } from "./eventStream";

const LONG_ENOUGH_TO_RECONNECT_MS = 10_000;

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Follows a server that gives these answers in turn, and then stays connected in silence. */
function follow(...answers: (string | ReadableStream | Error)[]) {
  const seen = { resumedFrom: [] as (string | undefined)[], data: [] as string[], drops: 0 };
  const subscription = new AbortController();
  onTestFinished(() => subscription.abort());
  void followEvents({
    async connect(lastEventId) {
      seen.resumedFrom.push(lastEventId);
      const answer = answers.shift() ?? new ReadableStream();
      if (answer instanceof Error) throw answer;
      return new Response(answer);
    },
    onEvent: (event) => seen.data.push(event.data),
    onDrop: () => seen.drops++,
    signal: subscription.signal,
  });
  return { seen, subscription };
}

test("resumes after the last event that had an id, through failed attempts", async () => {
  const { seen } = follow("id: 7\ndata: a\n\ndata: b\n\n", new Error("refused"), "id: 9\ndata: c\n\n");
  await vi.advanceTimersByTimeAsync(LONG_ENOUGH_TO_RECONNECT_MS);

  expect(seen).toEqual({ resumedFrom: [undefined, "7", "7", "9"], data: ["a", "b", "c"], drops: 3 });
});

test("asks again for an event that was cut short", async () => {
  const { seen } = follow("id: 1\ndata: whole\n\nid: 2\ndata: hal");
  await vi.advanceTimersByTimeAsync(LONG_ENOUGH_TO_RECONNECT_MS);

  expect(seen).toMatchObject({ resumedFrom: [undefined, "1"], data: ["whole"] });
});

test("takes a long silence for a dropped connection, and a comment for a sign of life", async () => {
  const { readable, writable } = new TransformStream();
  const { seen } = follow(readable);
  await vi.advanceTimersByTimeAsync(SILENCE_MS - 1);
  await writable.getWriter().write(new TextEncoder().encode(": ping\n\n"));
  await vi.advanceTimersByTimeAsync(SILENCE_MS - 1);
  expect(seen.drops).toBe(0);

  await vi.advanceTimersByTimeAsync(LONG_ENOUGH_TO_RECONNECT_MS);
  expect(seen.drops).toBe(1);
});

test("connects no more once it is cancelled", async () => {
  const { seen, subscription } = follow("");
  subscription.abort();
  await vi.advanceTimersByTimeAsync(LONG_ENOUGH_TO_RECONNECT_MS);

  expect(seen).toMatchObject({ resumedFrom: [undefined], drops: 0 });
});

test("takes the pieces that come through a tunnel for one stream", async () => {
  const piece = (id: number, events: string) =>
    `event: ready\ndata: ready\n\n${events}event: more\nid: ${id}\ndata: {}\n\n`;
  const { seen } = follow(piece(1, ""), piece(2, "data: a\n\n"), new Error("refused"), piece(2, ""));
  await vi.advanceTimersByTimeAsync(LONG_ENOUGH_TO_RECONNECT_MS);

  expect(seen).toEqual({
    resumedFrom: [undefined, "1", "2", "2", "2"],
    data: ["ready", "a", "ready"],
    drops: 1,
  });
});
