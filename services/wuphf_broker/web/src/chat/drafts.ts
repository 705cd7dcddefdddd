import { nanoid } from "nanoid";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { shareBetweenTabs } from "../ui/shareBetweenTabs";

/**
 * Unsent text. Its key changes only when the text does, so that sending it again after a lost answer,
 * even from a reloaded page, posts it once.
 */
export type Draft = { channel: string; text: string; idempotencyKey: string };

const useDrafts = create<{ drafts: Draft[] }>()(
  persist(() => ({ drafts: [] as Draft[] }), { name: "wuphf.drafts" }),
);
shareBetweenTabs(useDrafts);

export function useDraft(channel: string): Draft | undefined {
  return useDrafts(({ drafts }) => drafts.find((draft) => draft.channel === channel));
}

export function writeDraft(channel: string, text: string): void {
  useDrafts.setState(({ drafts }) => {
    const others = drafts.filter((draft) => draft.channel !== channel);
    return { drafts: text ? [...others, { channel, text, idempotencyKey: nanoid() }] : others };
  });
}

/** Removes what the office has accepted, and keeps whatever was typed while it was on its way. */
export function settleDraft(sent: Draft): void {
  const current = useDrafts.getState().drafts.find((draft) => draft.channel === sent.channel);
  if (current?.text.startsWith(sent.text)) {
    writeDraft(sent.channel, current.text.slice(sent.text.length).trimStart());
  }
}
