import { create } from "zustand";
import { useShallow } from "zustand/react/shallow";
import type { Message, Schemas } from "../api/types";

type Reacted = Schemas["Reacted"];

const NONE: readonly never[] = [];

/** What the event stream has brought. Kept apart from what was read, so that neither overwrites the other. */
const useAllArrivals = create<ReadonlyMap<string, readonly Message[]>>(() => new Map());
const useAllReactions = create<ReadonlyMap<number, readonly Reacted[]>>(() => new Map());

export function noteArrival(message: Message): void {
  useAllArrivals.setState((arrivals) => {
    const earlier = arrivals.get(message.channel) ?? NONE;
    return new Map(arrivals).set(message.channel, extend(earlier, [message]));
  }, true);
}

export function noteReaction(reacted: Reacted): void {
  const id = reacted.message_id;
  useAllReactions.setState((all) => new Map(all).set(id, [...(all.get(id) ?? NONE), reacted]), true);
}

export function forgetArrivals(): void {
  useAllArrivals.setState(new Map(), true);
  useAllReactions.setState(new Map(), true);
}

export function useArrivals(channel: string): readonly Message[] {
  return useAllArrivals((arrivals) => arrivals.get(channel) ?? NONE);
}

/** Those that were read with the message, and those that have come since. */
export function useReplies({ id, channel, reply_count, last_reply_id }: Message) {
  const isNew = (each: Message) => each.reply_to === id && each.id > (last_reply_id ?? 0);
  const since = useAllArrivals(useShallow((arrivals) => arrivals.get(channel)?.filter(isNew) ?? NONE));
  return { count: reply_count + since.length, lastId: since.at(-1)?.id ?? last_reply_id ?? 0 };
}

/** By emoji, who has reacted with it. */
export function useReactions(message: Message): [string, Set<string>][] {
  const events = useAllReactions((all) => all.get(message.id) ?? NONE);
  const read = message.reactions.map(({ emoji, from }) => ({ emoji, sender: from, is_taken_back: false }));
  const senders = new Map<string, Set<string>>();
  for (const { emoji, sender, is_taken_back } of [...read, ...events]) {
    const alike = senders.get(emoji) ?? new Set();
    if (is_taken_back) alike.delete(sender);
    else senders.set(emoji, alike.add(sender));
  }
  return [...senders].filter(([, alike]) => alike.size);
}

/** Joins two runs of messages that may overlap. Ids only grow, so none is doubled. */
export function extend(earlier: readonly Message[], later: readonly Message[]): Message[] {
  const lastId = earlier.at(-1)?.id ?? 0;
  return [...earlier, ...later.filter((message) => message.id > lastId)];
}
