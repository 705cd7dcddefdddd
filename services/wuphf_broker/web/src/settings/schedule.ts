import { toString as describe } from "cronstrue";

/** Nothing, unless it has the five fields that the office takes. The office has the last word on the rest. */
export function scheduleInWords(cron: string): string | undefined {
  if (cron.trim().split(/\s+/).length !== 5) return undefined;
  try {
    return describe(cron.trim(), { verbose: true, use24HourTimeFormat: true });
  } catch {
    return undefined;
  }
}
