import { useMutation } from "@tanstack/react-query";
import { Paperclip, SendHorizontal } from "lucide-react";
import { type KeyboardEvent, useId, useRef } from "react";
import { useDropzone } from "react-dropzone";
import TextareaAutosize from "react-textarea-autosize";
import { api } from "../api/client";
import { IconButton } from "../ui/Button";
import { counted } from "../ui/format";
import styles from "./Composer.module.css";
import { addToDraft, type Draft, settleDraft, useDraft, writeDraft } from "./drafts";
import type { Place } from "./place";
import { useCompletion } from "./useCompletion";
import { useIngest } from "./useIngest";

// Safari ends a composition before the Enter that confirms it, and marks that key only by this code.
const IME_KEY_CODE = 229;
const SEND_TIMEOUT_MS = 20_000;
// An export of a mailbox becomes hundreds of sources.
const NAMED_SOURCES = 5;

type ComposerProps = { place: Place; label: string; takesFocus?: boolean; onSent?: () => void };

export function Composer({ place, label, takesFocus = true, onSent }: ComposerProps) {
  const draft = useDraft(place);
  const field = useRef<HTMLTextAreaElement>(null);
  const completion = useCompletion(field, draft?.text ?? "", (text) => writeDraft(place, text));
  const sending = useMutation({ mutationFn: post, onSuccess: (_answer, sent) => settleDraft(sent) });
  const ingest = useIngest((paths) => addToDraft(place, paths.slice(0, NAMED_SOURCES).join(" ")));
  const drop = useDropzone({ onDrop: (files) => ingest.mutate(files), noClick: true, noKeyboard: true });
  const canSend = Boolean(draft?.text.trim()) && !sending.isPending;
  const hintId = useId();

  function send() {
    if (!draft || !canSend) return;
    ingest.reset();
    sending.mutate(draft, { onSuccess: onSent });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE || completion.takesKey(event)) return;
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    send();
  }

  function hint(): string {
    if (sending.isPending && sending.failureCount > 0) return "Still trying to send…";
    if (ingest.isPending) return "Reading…";
    if (ingest.data?.paths.length)
      return `Kept in the wiki as ${counted(ingest.data.paths.length, "source")}.`;
    return "@ names an agent, / starts a command.";
  }

  return (
    <div {...drop.getRootProps({ className: styles.composer, role: undefined })}>
      {sending.error && (
        <p className={styles.error} role="alert">
          <strong>Sending failed.</strong> {sending.error.message} Your text is kept.
        </p>
      )}
      {Boolean(ingest.data?.problems.length) && (
        <p className={styles.error} role="alert">
          {ingest.data?.problems.slice(0, NAMED_SOURCES).join("\n")}
        </p>
      )}
      <div className={styles.box} data-dropping={drop.isDragActive}>
        {completion.list}
        <TextareaAutosize
          {...completion.fieldProps}
          ref={field}
          aria-label={label}
          aria-describedby={hintId}
          placeholder={drop.isDragActive ? "Drop files to keep them as sources" : label}
          maxRows={10}
          // On a phone the keyboard would cover the conversation.
          autoFocus={takesFocus && matchMedia("(pointer: fine)").matches}
          value={draft?.text ?? ""}
          onChange={({ target }) => {
            writeDraft(place, target.value);
            completion.typed(target.selectionStart);
          }}
          onKeyDown={onKeyDown}
        />
        <input {...drop.getInputProps({ "aria-label": "Files to add" })} />
        <span className={styles.attach}>
          <IconButton icon={Paperclip} label="Add files to the wiki" onClick={drop.open} />
        </span>
        <button type="button" className={styles.send} aria-label="Send" disabled={!canSend} onClick={send}>
          <SendHorizontal size={18} />
        </button>
      </div>
      <p id={hintId} className={styles.hint} aria-live="polite">
        {hint()}
      </p>
    </div>
  );
}

function post({ channel, thread, text, idempotencyKey }: Draft) {
  return api.POST("/api/messages", {
    body: { channel, content: text, tagged: [], reply_to: thread },
    headers: { "Idempotency-Key": idempotencyKey },
    signal: AbortSignal.timeout(SEND_TIMEOUT_MS),
  });
}
