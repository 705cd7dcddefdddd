import { createParser, type EventSourceMessage } from "eventsource-parser";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5_000;
// The broker sends a comment every 15 s. A connection that died in a laptop's sleep sends nothing at all.
export const SILENCE_MS = 45_000;

export type Subscription = {
  connect: (lastEventId: string | undefined, signal: AbortSignal) => Promise<Response>;
  onEvent: (event: EventSourceMessage) => void;
  onDrop: () => void;
  signal: AbortSignal;
};

/**
 * Follows server-sent events until `signal` aborts, resuming after the last one whenever the connection drops.
 * The browser's EventSource cannot send a token, and gives up for good at a 503.
 */
export async function followEvents({ connect, onEvent, onDrop, signal }: Subscription): Promise<void> {
  let lastEventId: string | undefined;
  let pause = FIRST_PAUSE_MS;

  // Through a tunnel, the stream comes in pieces, each of which ends with `more`.
  let isBetweenPieces = false;
  let goesOn = false;

  function receive(event: EventSourceMessage) {
    lastEventId = event.id ?? lastEventId;
    pause = FIRST_PAUSE_MS;
    if (event.event === "more") isBetweenPieces = true;
    else if (event.event !== "ready" || !goesOn) onEvent(event);
  }

  while (!signal.aborted) {
    [goesOn, isBetweenPieces] = [isBetweenPieces, false];
    await readUntilDropped((attempt) => connect(lastEventId, AbortSignal.any([signal, attempt])), receive);
    if (signal.aborted) return;
    if (isBetweenPieces) continue;
    onDrop();
    await new Promise((resolve) => setTimeout(resolve, pause));
    pause = Math.min(pause * 2, LONGEST_PAUSE_MS);
  }
}

async function readUntilDropped(
  connect: (signal: AbortSignal) => Promise<Response>,
  onEvent: (event: EventSourceMessage) => void,
): Promise<void> {
  const attempt = new AbortController();
  const awaitSignOfLife = () => setTimeout(() => attempt.abort(), SILENCE_MS);
  const parser = createParser({ onEvent });
  let watchdog = awaitSignOfLife();
  const sink = new WritableStream<string>({
    write(chunk) {
      clearTimeout(watchdog);
      watchdog = awaitSignOfLife();
      parser.feed(chunk);
    },
  });
  try {
    const { body } = await connect(attempt.signal);
    await body?.pipeThrough(new TextDecoderStream()).pipeTo(sink, { signal: attempt.signal });
  } catch {
    // Whatever broke the connection, the cure is to connect again.
  } finally {
    clearTimeout(watchdog);
  }
}
