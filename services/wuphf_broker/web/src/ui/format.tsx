const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
// A fact's day is the same wherever it is read.
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** Today's has no date. */
export function When({ at }: { at: string }) {
  const moment = new Date(at);
  const isToday = moment.toDateString() === new Date().toDateString();
  return (
    <time dateTime={at} title={MOMENT.format(moment)}>
      {(isToday ? TIME : MOMENT).format(moment)}
    </time>
  );
}

export function day(at: string | number): string {
  return DAY.format(new Date(at));
}

export function compact(count: number): string {
  return COMPACT.format(count);
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 3 : 2)}`;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString()} ${count === 1 ? noun : plural}`;
}

/** `in_progress` as "In progress". */
export function inWords(name: string): string {
  return name.replace(/[_-]/g, " ").replace(/^./, (first) => first.toUpperCase());
}
