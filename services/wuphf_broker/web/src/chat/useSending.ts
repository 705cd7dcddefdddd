import { useMutation, useMutationState } from "@tanstack/react-query";
import { api } from "../api/client";
import { type Draft, leaveOutbox, returnToBox, useOutbox } from "./drafts";
import type { Place } from "./place";

const SEND = "send";
const SEND_TIMEOUT_MS = 20_000;

/** Sends the outbox's messages one after another, so that they keep their order. */
export function useSending(place: Place, onSent?: () => void) {
  const { mutate, error } = useMutation({
    mutationKey: [SEND],
    scope: { id: `${SEND} ${place.channel}` },
    mutationFn: post,
    onSuccess: (_answer, draft) => leaveOutbox(draft),
    onError: (_error, draft) => returnToBox(draft),
  });
  const underWay = useMutationState({
    filters: { mutationKey: [SEND], status: "pending" },
    select: ({ state }) => ({ key: (state.variables as Draft).idempotencyKey, failures: state.failureCount }),
  });
  return {
    send: (draft: Draft) => mutate(draft, { onSuccess: onSent }),
    error,
    isStruggling: underWay.some(({ failures }) => failures > 0),
    unsent: useOutbox(place).filter(
      ({ idempotencyKey }) => !underWay.some(({ key }) => key === idempotencyKey),
    ),
  };
}

function post({ channel, thread, text, idempotencyKey }: Draft) {
  return api.POST("/api/messages", {
    body: { channel, content: text, tagged: [], reply_to: thread },
    headers: { "Idempotency-Key": idempotencyKey },
    signal: AbortSignal.timeout(SEND_TIMEOUT_MS),
  });
}
