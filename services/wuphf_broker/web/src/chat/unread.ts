import { keepPreviousData } from "@tanstack/react-query";
import { useEffect, useSyncExternalStore } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { useRead } from "../api/client";
import { shareBetweenTabs } from "../ui/shareBetweenTabs";
import type { Place } from "./place";

const MOST_THREADS = 500;

/** By channel, and for the threads that were last open, the last message that this browser has shown. */
const useMarks = create<{ seen: Record<string, number>; threads: [thread: number, seen: number][] }>()(
  persist(() => ({ seen: {}, threads: [] as [number, number][] }), { name: "wuphf.seen" }),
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

export function useLastSeenReply(thread: number): number {
  return useMarks(({ threads }) => threads.find(([id]) => id === thread)?.[1] ?? 0);
}

/** Not while the tab is hidden, when no one reads it. */
export function useMarkSeen({ channel, thread }: Place, latestId: number | undefined): void {
  const isHidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  useEffect(() => {
    if (!latestId || isHidden) return;
    useMarks.setState(({ seen, threads }) =>
      thread
        ? { threads: [...threads.filter(([id]) => id !== thread).slice(-MOST_THREADS), [thread, latestId]] }
        : { seen: { ...seen, [channel]: latestId } },
    );
  }, [channel, thread, latestId, isHidden]);
}

function onVisibilityChange(notify: () => void) {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
}
