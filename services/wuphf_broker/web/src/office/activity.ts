import { create } from "zustand";
import type { Activity, Schemas } from "../api/types";
import { useRoster } from "./roster";

export type Work = { agent: string; channel: string; thread?: number; detail?: string };

// What an agent answers when it has nothing to say.
const SILENCE = "NO_REPLY";

const useLatestActivity = create<ReadonlyMap<string, Activity>>(() => new Map());
const useAllSpeech = create<ReadonlyMap<string, { turn: string; text: string }>>(() => new Map());

export function noteActivity(activity: Activity): void {
  // A wake may wait behind a turn in another channel, which is where the agent still works.
  if (activity.state === "woken") return;
  useLatestActivity.setState((latest) => {
    const begun = latest.get(activity.agent);
    const isStep = activity.state === "tool" && begun && begun.state !== "idle";
    return new Map(latest).set(activity.agent, isStep ? { ...begun, detail: activity.detail } : activity);
  }, true);
}

/** What comes before a tool call is thinking aloud, and no part of the reply. */
export function noteSpeech({ agent, turn_id: turn, text, tool }: Schemas["AgentSpoke"]): void {
  useAllSpeech.setState((all) => {
    const before = all.get(agent);
    return new Map(all).set(agent, {
      turn,
      text: tool ? "" : (before?.turn === turn ? before.text : "") + text,
    });
  }, true);
}

/** The agent's message has come, in place of the words that led up to it. */
export function forgetSpeech(agent: string): void {
  useAllSpeech.setState((all) => new Map(all).set(agent, { turn: "", text: "" }), true);
}

export function forgetActivity(): void {
  useLatestActivity.setState(new Map(), true);
  useAllSpeech.setState(new Map(), true);
}

export function useSpeech(agent: string): string {
  const { turn, text = "" } = useAllSpeech((all) => all.get(agent)) ?? {};
  // Words travel apart from the start and the end of their turn, and may overtake either.
  const running = useLatestActivity((latest) => latest.get(agent)?.turn_id);
  const isStale = Boolean(running) && running !== turn;
  return isStale || SILENCE.startsWith(text.replace(/^[\s`*]+|[\s.`*]+$/g, "")) ? "" : text;
}

/** Who is working now: what the roster said, unless the event stream has said more since. */
export function useWork(): Work[] {
  const members = useRoster().data?.members ?? [];
  const latest = useLatestActivity();
  return members.flatMap(({ slug: agent, working_in, working_in_thread }): Work[] => {
    const activity = latest.get(agent);
    if (activity?.state === "idle") return [];
    const channel = activity?.channel ?? working_in;
    const thread = activity?.turn_id ? activity.thread : working_in_thread;
    return channel ? [{ agent, channel, thread: thread ?? undefined, detail: activity?.detail }] : [];
  });
}
