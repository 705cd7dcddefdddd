import { keepPreviousData } from "@tanstack/react-query";
import { useEffect, useSyncExternalStore } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { useRead } from "../api/client";
import { shareBetweenTabs } from "../ui/shareBetweenTabs";

/** By channel, the last message that this browser has shown. */
const useMarks = create<{ seen: Record<string, number> }>()(
  persist(() => ({ seen: {} }), { name: "wuphf.seen" }),
);
shareBetweenTabs(useMarks);

export function useUnreadCounts(): Record<string, number> {
  const seen = Object.entries(useMarks().seen).map(([channel, id]) => `${channel}:${id}`);
  const options = { placeholderData: keepPreviousData, gcTime: 0 };
  return useRead("get", "/api/unread", { params: { query: { seen } } }, options).data?.unread ?? {};
}

export function lastSeen(channel: string): number | undefined {
  const { seen } = useMarks.getState();
  return Object.hasOwn(seen, channel) ? seen[channel] : undefined;
}

/** Not while the tab is hidden, when no one reads it. */
export function useMarkSeen(channel: string, latestId: number | undefined): void {
  const isHidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  useEffect(() => {
    if (latestId && !isHidden) useMarks.setState(({ seen }) => ({ seen: { ...seen, [channel]: latestId } }));
  }, [channel, latestId, isHidden]);
}

function onVisibilityChange(notify: () => void) {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
}
