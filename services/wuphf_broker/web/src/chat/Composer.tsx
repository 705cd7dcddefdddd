import { useMutation } from "@tanstack/react-query";
import { SendHorizontal } from "lucide-react";
import { type KeyboardEvent, useId } from "react";
import TextareaAutosize from "react-textarea-autosize";
import { api } from "../api/client";
import type { Channel } from "../api/types";
import { channelLabel } from "../office/roster";
import styles from "./Composer.module.css";
import { type Draft, settleDraft, useDraft, writeDraft } from "./drafts";

// Safari ends a composition before the Enter that confirms it, and marks that key only by this code.
const IME_KEY_CODE = 229;
const SEND_TIMEOUT_MS = 20_000;

export function Composer({ channel, onSent }: { channel: Channel; onSent: () => void }) {
  const draft = useDraft(channel.slug);
  const sending = useMutation({ mutationFn: post, onSuccess: (_answer, sent) => settleDraft(sent) });
  const canSend = Boolean(draft?.text.trim()) && !sending.isPending;
  const label = `Message ${channelLabel(channel)}`;
  const hintId = useId();

  function send() {
    if (draft && canSend) sending.mutate(draft, { onSuccess: onSent });
  }

  function sendOnEnter(event: KeyboardEvent) {
    const isComposing = event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE;
    if (event.key !== "Enter" || event.shiftKey || isComposing) return;
    event.preventDefault();
    send();
  }

  return (
    <div className={styles.composer}>
      {sending.error && (
        <p className={styles.error} role="alert">
          <strong>Sending failed.</strong> {sending.error.message} Your text is kept.
        </p>
      )}
      <div className={styles.box}>
        <TextareaAutosize
          aria-label={label}
          aria-describedby={hintId}
          placeholder={label}
          maxRows={10}
          // On a phone the keyboard would cover the conversation.
          autoFocus={matchMedia("(pointer: fine)").matches}
          value={draft?.text ?? ""}
          onChange={(event) => writeDraft(channel.slug, event.target.value)}
          onKeyDown={sendOnEnter}
        />
        <button type="button" className={styles.send} aria-label="Send" disabled={!canSend} onClick={send}>
          <SendHorizontal size={18} />
        </button>
      </div>
      <p id={hintId} className={styles.hint}>
        {sending.isPending && sending.failureCount > 0
          ? "Still trying to send…"
          : "Enter sends. Shift+Enter starts a new line."}
      </p>
    </div>
  );
}

function post({ channel, text, idempotencyKey }: Draft) {
  return api.POST("/api/messages", {
    body: { channel, content: text, tagged: [] },
    headers: { "Idempotency-Key": idempotencyKey },
    signal: AbortSignal.timeout(SEND_TIMEOUT_MS),
  });
}
