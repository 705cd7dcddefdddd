import { type QueryClient, useQueryClient } from "@tanstack/react-query";
import type { EventSourceMessage } from "eventsource-parser";
import { useEffect, useState } from "react";
import { refreshRoutes, refreshSoon } from "../api/cache";
import { fetchSignedIn } from "../api/client";
import type { Message } from "../api/types";
import { forgetArrivals, noteArrival, noteReaction } from "../chat/arrivals";
import { forgetActivity, forgetSpeech, noteActivity, noteSpeech } from "../office/activity";
import { changedBy } from "./changes";
import { followEvents } from "./eventStream";

export type Connection = "connecting" | "live" | "reconnecting";

const PATIENCE_MS = 2_000;

/** Keeps all that the page shows in step with the office, for as long as the caller is mounted. */
export function useLiveOffice(): Connection {
  const cache = useQueryClient();
  const [connection, setConnection] = useState<Connection>("connecting");

  useEffect(() => {
    const subscription = new AbortController();
    // A proxy that buffers the stream would otherwise keep the page from showing.
    const patience = setTimeout(() => setConnection("reconnecting"), PATIENCE_MS);
    void followEvents({
      connect,
      onEvent(event) {
        clearTimeout(patience);
        if (event.event === "ready") setConnection("live");
        apply(event, cache);
      },
      onDrop: () => setConnection("reconnecting"),
      signal: subscription.signal,
    });
    return () => {
      clearTimeout(patience);
      subscription.abort();
      // The next sign-in may be to another office.
      forgetArrivals();
    };
  }, [cache]);

  return connection;
}

function connect(lastEventId: string | undefined, signal: AbortSignal): Promise<Response> {
  const headers = new Headers({ Accept: "text/event-stream" });
  if (lastEventId) headers.set("Last-Event-ID", lastEventId);
  return fetchSignedIn(new Request("/api/events?live=true", { headers, signal, cache: "no-store" }));
}

function apply({ event, data }: EventSourceMessage, cache: QueryClient): void {
  switch (event) {
    case "ready":
      // A read from before the stream began may have missed a change, or failed while the office was away.
      forgetActivity();
      void refreshRoutes(cache, ["/api"]);
      break;
    case "message": {
      const message: Message = JSON.parse(data);
      noteArrival(message);
      forgetSpeech(message.from);
      break;
    }
    case "reaction":
      noteReaction(JSON.parse(data));
      break;
    case "spoke":
      noteSpeech(JSON.parse(data));
      break;
    case "activity":
      noteActivity(JSON.parse(data));
      break;
  }
  refreshSoon(cache, changedBy(event));
}
