import { parse } from "yaml";

export type FrontMatter = { lineCount: number; properties: [name: string, values: string[]][] };

const FRONT_MATTER = /^---[ \t]*\r?\n((?:.*\r?\n)*?)---[ \t]*(?=\r?\n|$)/;

/**
 * A page's properties, and its body with blank lines in their place, so that line numbers still hold.
 * A block that is no YAML mapping stays in the body: nothing that was written is hidden.
 */
export function splitFrontMatter(text: string): { frontMatter?: FrontMatter; body: string } {
  const [block, yaml] = FRONT_MATTER.exec(text) ?? [];
  const mapping = yaml === undefined ? undefined : mappingIn(yaml);
  if (!block || !mapping) return { body: text };

  const lineCount = block.split("\n").length;
  const properties = Object.entries(mapping).map(([name, value]): [string, string[]] => [
    name,
    asTexts(value),
  ]);
  return {
    frontMatter: { lineCount, properties },
    body: "\n".repeat(lineCount - 1) + text.slice(block.length),
  };
}

function mappingIn(yaml: string): object | undefined {
  try {
    // The failsafe schema keeps every value as it was written: 1.10 is not 1.1.
    const value: unknown = parse(yaml, { schema: "failsafe", logLevel: "error" }) ?? {};
    // An alias may refer to its own parent, which this refuses and `asTexts` would follow for ever.
    JSON.stringify(value);
    return value instanceof Object && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function asTexts(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(asTexts);
  if (value instanceof Object)
    return Object.entries(value).map(([name, inner]) => `${name}: ${asTexts(inner).join(", ")}`);
  return value ? [String(value)] : [];
}
