/** Where a list of messages breaks into days, and into one sender's runs. */

import type { Message } from "../api/types";

const RUN_MS = 5 * 60_000;
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });

export function startsDay(previous: Message | undefined, message: Message): boolean {
  return !previous || sentAt(previous).toDateString() !== sentAt(message).toDateString();
}

export function continues(previous: Message | undefined, message: Message): boolean {
  if (previous?.from !== message.from || startsDay(previous, message)) return false;
  return sentAt(message).getTime() - sentAt(previous).getTime() < RUN_MS;
}

export function dayLabel(message: Message): string {
  const day = sentAt(message);
  return day.toDateString() === new Date().toDateString() ? "Today" : DAY.format(day);
}

export function sentAt(message: Message): Date {
  return new Date(message.timestamp);
}
