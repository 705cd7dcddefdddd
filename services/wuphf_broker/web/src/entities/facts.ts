import { useMemo } from "react";
import { useRead } from "../api/client";
import type { Schemas } from "../api/types";
import { pageUrl, pageViewUrl } from "../routes";

export type Fact = Schemas["ShownFact"];
export type EntityRef = { kind: string; slug: string };

const PLURALS = new Map([
  ["person", "people"],
  ["company", "companies"],
  ...["customer", "project", "team", "workspace", "topic"].map((kind) => [kind, `${kind}s`] as const),
]);

/** From `people/ana`, as in a path, or `person:ana`, as in a triplet. */
export function refOf(name: string): EntityRef | undefined {
  const [, spelling = "", slug] = /^(\w+)[/:]([^/:]+)$/.exec(name) ?? [];
  const kind = PLURALS.get(spelling) ?? [...PLURALS.values()].find((plural) => plural === spelling);
  return kind && slug ? { kind, slug } : undefined;
}

/** The office says whose a page is. An entity that has none yet is found where its page will be. */
export function entityAt(path: string, owner: string | null | undefined): EntityRef | undefined {
  return refOf(owner ?? /^team\/(.+)\.md$/.exec(path)?.[1] ?? "");
}

/** Retired ones too, oldest first. */
export function useFacts(entity: EntityRef | undefined) {
  const query = { kind: "", slug: "", ...entity, history: true };
  return useRead("get", "/api/entity/facts", { params: { query } }, { enabled: entity !== undefined });
}

export function entityUrl(
  { kind, slug, path }: EntityRef & { path?: string | null },
  view?: "graph",
): string {
  if (path && !view) return pageUrl(path);
  return pageViewUrl(path ?? `team/${kind}/${slug}.md`, view ?? "facts");
}

/** Gives any entity's name and address. */
export function useEntities(enabled = true) {
  const briefs = useRead("get", "/api/entity/briefs", {}, { enabled }).data?.briefs;
  return useMemo(() => {
    const known = new Map(briefs?.map((brief) => [`${brief.kind}/${brief.slug}`, brief]));
    return (ref: EntityRef) => {
      const brief = known.get(`${ref.kind}/${ref.slug}`);
      return {
        name: brief?.title ?? ref.slug,
        url: entityUrl(brief ?? ref),
        graphUrl: entityUrl(brief ?? ref, "graph"),
      };
    };
  }, [briefs]);
}
