import { useEffect, useRef } from "react";
import { useNavigate } from "react-router";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { INBOX_URL } from "../routes";
import { useInbox } from "./items";

// Safari on a phone has none, nor has a page that is not on localhost or HTTPS.
export const CAN_NOTIFY = "Notification" in globalThis;
const MOST_AT_ONCE = 3;

export const useNotifying = create<{ isOn: boolean }>()(
  persist((): { isOn: boolean } => ({ isOn: false }), { name: "wuphf.notify" }),
);

/** Whether the browser went along. */
export async function setNotifying(isOn: boolean): Promise<boolean> {
  const isAllowed = !isOn || (await Notification.requestPermission()) === "granted";
  useNotifying.setState({ isOn: isOn && isAllowed });
  return isAllowed;
}

/** Raises a desktop notification for what comes into the inbox while the page is open. */
export function InboxNotifications(): null {
  const { items, isRead } = useInbox();
  const { isOn } = useNotifying();
  const known = useRef<Set<string>>(undefined);
  const navigate = useNavigate();

  useEffect(() => {
    if (!isRead) return;
    const fresh = items.filter(({ key }) => known.current && !known.current.has(key));
    known.current = new Set(items.map(({ key }) => key));
    if (!isOn || Notification.permission !== "granted") return;
    for (const { key, label, title } of fresh.slice(0, MOST_AT_ONCE)) {
      // With the same tag, several tabs raise one.
      new Notification(`${label} waits for you`, { body: title, tag: key }).onclick = () => {
        focus();
        navigate(INBOX_URL);
      };
    }
  });
  return null;
}
