import { Paperclip, SendHorizontal } from "lucide-react";
import { type KeyboardEvent, useId, useRef } from "react";
import TextareaAutosize from "react-textarea-autosize";
import { useIs } from "../session/role";
import { Button, IconButton } from "../ui/Button";
import { counted } from "../ui/format";
import styles from "./Composer.module.css";
import { addToDraft, leaveOutbox, moveToOutbox, useDraft, writeDraft } from "./drafts";
import { NAMED_SOURCES, useFiles } from "./FileDrop";
import type { Place } from "./place";
import { useCompletion } from "./useCompletion";
import { useSending } from "./useSending";

// Safari ends a composition before the Enter that confirms it, and marks that key only by this code.
const IME_KEY_CODE = 229;

type ComposerProps = { place: Place; label: string; takesFocus?: boolean; onSent?: () => void };

export function Composer({ place, label, takesFocus = true, onSent }: ComposerProps) {
  const draft = useDraft(place);
  const field = useRef<HTMLTextAreaElement>(null);
  const completion = useCompletion(field, draft?.text ?? "", (text) => writeDraft(place, text));
  const sending = useSending(place, onSent);
  const { ingest, choose } = useFiles();
  const canSend = Boolean(draft?.text.trim());
  const hintId = useId();
  const isOwner = useIs("owner");

  function send() {
    if (!draft || !canSend) return;
    ingest.reset();
    moveToOutbox(draft);
    sending.send(draft);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE || completion.takesKey(event)) return;
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    send();
  }

  function hint(): string {
    if (sending.isStruggling) return "Still trying to send…";
    if (ingest.isPending) return "Reading…";
    if (ingest.data?.paths.length)
      return `Kept in the wiki as ${counted(ingest.data.paths.length, "source")}.`;
    return isOwner ? "@ names an agent, / starts a command." : "@ names an agent.";
  }

  return (
    <div className={styles.composer}>
      {sending.unsent.map((unsent) => (
        <div key={unsent.idempotencyKey} className={styles.unsent}>
          <span>Not sent: {unsent.text}</span>
          <Button onClick={() => sending.send(unsent)}>Send again</Button>
          <Button
            onClick={() => {
              addToDraft(place, unsent.text);
              leaveOutbox(unsent);
            }}
          >
            Edit
          </Button>
        </div>
      ))}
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
      <div className={styles.box}>
        {completion.list}
        <TextareaAutosize
          {...completion.fieldProps}
          ref={field}
          aria-label={label}
          aria-describedby={hintId}
          placeholder={label}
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
        {isOwner && (
          <span className={styles.attach}>
            <IconButton icon={Paperclip} label="Add files to the wiki" onClick={choose} />
          </span>
        )}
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
