const KNOWN = ["UTC", ...Intl.supportedValuesOf("timeZone")];

/** The browser's list lacks some names that the office takes, so the one in use is always among them. */
export function zoneOptions(inUse: string): [string, string][] {
  return [...new Set([...KNOWN, inUse])].filter(Boolean).map((zone) => [zone, zone.replaceAll("_", " ")]);
}
