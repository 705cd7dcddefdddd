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

const useDrafts = create<{ drafts: Draft[] }>()(
  persist(() => ({ drafts: [] as Draft[] }), { name: "wuphf.drafts" }),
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

/** Removes what the office has accepted, and keeps whatever was typed while it was on its way. */
export function settleDraft(sent: Draft): void {
  const current = textAt(sent);
  if (current.startsWith(sent.text)) writeDraft(sent, current.slice(sent.text.length).trimStart());
}

function textAt(place: Place): string {
  return useDrafts.getState().drafts.find((draft) => isSamePlace(draft, place))?.text ?? "";
}
