import { nanoid } from "nanoid";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { shareBetweenTabs } from "../ui/shareBetweenTabs";
import { isSamePlace, type Place } from "./place";

/**
 * Unsent text. Its key changes only when the text does, so that sending it again after a lost answer,
 * even from a reloaded page, posts it once.
 */
export type Draft = Place & { text: string; idempotencyKey: string };

/** The outbox holds what was sent and not yet accepted. */
const useDrafts = create<{ drafts: Draft[]; outbox: Draft[] }>()(
  persist(() => ({ drafts: [] as Draft[], outbox: [] as Draft[] }), { name: "wuphf.drafts" }),
);
shareBetweenTabs(useDrafts);

export function useDraft(place: Place): Draft | undefined {
  return useDrafts(({ drafts }) => drafts.find((draft) => isSamePlace(draft, place)));
}

export function writeDraft({ channel, thread }: Place, text: string): void {
  useDrafts.setState(({ drafts }) => {
    const others = drafts.filter((draft) => !isSamePlace(draft, { channel, thread }));
    return { drafts: text ? [...others, { channel, thread, text, idempotencyKey: nanoid() }] : others };
  });
}

export function addToDraft(place: Place, words: string): void {
  writeDraft(place, `${textAt(place).trimEnd()} ${words} `.trimStart());
}

export function useOutbox(place: Place): Draft[] {
  return useDrafts(({ outbox }) => outbox).filter((draft) => isSamePlace(draft, place));
}

export function moveToOutbox(draft: Draft): void {
  writeDraft(draft, "");
  useDrafts.setState(({ outbox }) => ({ outbox: [...outbox, draft] }));
}

export function leaveOutbox({ idempotencyKey }: Draft): void {
  useDrafts.setState(({ outbox }) => ({
    outbox: outbox.filter((each) => each.idempotencyKey !== idempotencyKey),
  }));
}

/** Back into the box, under its own key, unless something else is being written there. */
export function returnToBox(draft: Draft): void {
  if (textAt(draft)) return;
  leaveOutbox(draft);
  useDrafts.setState(({ drafts }) => ({ drafts: [...drafts, draft] }));
}

function textAt(place: Place): string {
  return useDrafts.getState().drafts.find((draft) => isSamePlace(draft, place))?.text ?? "";
}
