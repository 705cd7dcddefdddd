import { create } from "zustand";
import type { Activity } from "../api/types";
import { useRoster } from "./roster";

export type Work = { agent: string; channel: string; detail?: string };

const useLatestActivity = create<ReadonlyMap<string, Activity>>(() => new Map());

export function noteActivity(activity: Activity): void {
  // A wake may wait behind a turn in another channel, which is where the agent still works.
  if (activity.state === "woken") return;
  useLatestActivity.setState((latest) => new Map(latest).set(activity.agent, activity), true);
}

export function forgetActivity(): void {
  useLatestActivity.setState(new Map(), true);
}

/** Who is working now: what the roster said, unless the event stream has said more since. */
export function useWork(): Work[] {
  const members = useRoster().data?.members ?? [];
  const latest = useLatestActivity();
  return members.flatMap(({ slug: agent, working_in }): Work[] => {
    const activity = latest.get(agent);
    if (!activity) return working_in ? [{ agent, channel: working_in }] : [];
    if (activity.state === "idle") return [];
    return [
      { agent, channel: activity.channel, detail: activity.state === "tool" ? activity.detail : undefined },
    ];
  });
}
