import { create } from "zustand";
import type { Message } from "../api/types";

const NONE: readonly Message[] = [];

/** By channel, what the event stream has brought. Kept apart from what was read, so that neither overwrites the other. */
const useAllArrivals = create<ReadonlyMap<string, readonly Message[]>>(() => new Map());

export function noteArrival(message: Message): void {
  useAllArrivals.setState((arrivals) => {
    const earlier = arrivals.get(message.channel) ?? NONE;
    return new Map(arrivals).set(message.channel, extend(earlier, [message]));
  }, true);
}

export function forgetArrivals(): void {
  useAllArrivals.setState(new Map(), true);
}

export function useArrivals(channel: string): readonly Message[] {
  return useAllArrivals((arrivals) => arrivals.get(channel) ?? NONE);
}

/** Joins two runs of messages that may overlap. Ids only grow, so none is doubled. */
export function extend(earlier: readonly Message[], later: readonly Message[]): Message[] {
  const lastId = earlier.at(-1)?.id ?? 0;
  return [...earlier, ...later.filter((message) => message.id > lastId)];
}
