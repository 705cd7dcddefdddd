import type { Message } from "../api/types";

/** A channel, or one of its threads. */
export type Place = { channel: string; thread?: number };

export function isAt(message: Message, thread: Place["thread"]): boolean {
  return (message.reply_to ?? undefined) === thread || message.id === thread;
}

export function isSamePlace(one: Place, other: Place): boolean {
  return one.channel === other.channel && one.thread === other.thread;
}
