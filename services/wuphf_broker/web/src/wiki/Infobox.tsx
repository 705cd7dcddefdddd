import { Fragment, type ReactNode } from "react";
import { Link } from "react-router";
import { type EntityRef, refOf, useEntities, useFacts } from "../entities/facts";
import { Markdown } from "../markdown/Markdown";
import { inWords } from "../ui/format";
import { Disclosure, Facts } from "../ui/Layout";
import styles from "./Article.module.css";
import type { FrontMatter } from "./frontMatter";

// What the office notes for itself. It is folded away, and never left out.
const BOOKKEEPING =
  /^(last_synthesized_|fact_count_at_|(canonical_)?slug$|kind$|created_(at|by)$|.*sha(256)?$)/;
const MOST_RELATIONS = 12;

type InfoboxProps = {
  path: string;
  properties: FrontMatter["properties"];
  entity?: EntityRef;
  isCited: boolean;
};

/** A page's properties and, for an entity, what its current facts say in short. */
export function Infobox({ path, properties, entity, isCited }: InfoboxProps) {
  const relations = useRelations(entity);
  const filled = properties.filter(([, values]) => values.length);
  const rows = (isFolded: boolean) =>
    Object.fromEntries(
      filled
        .filter(([name]) => BOOKKEEPING.test(name) === isFolded)
        .map(([name, values]) => [name, <Markdown key={name} text={values.join(", ")} path={path} />]),
    );
  if (!filled.length && !relations.length) return null;
  return (
    <aside className={styles.infobox} aria-label="Infobox" data-cited={isCited || undefined}>
      <Facts items={{ ...Object.fromEntries(relations), ...rows(false) }} />
      {filled.some(([name]) => BOOKKEEPING.test(name)) && (
        <Disclosure label="Bookkeeping" open={isCited}>
          <Facts items={rows(true)} />
        </Disclosure>
      )}
    </aside>
  );
}

function useRelations(entity: EntityRef | undefined): [string, ReactNode][] {
  const facts = useFacts(entity).data?.facts ?? [];
  const describe = useEntities(entity !== undefined);
  const objects = new Map<string, Set<string>>();
  for (const { triplet, negated, status } of facts) {
    if (!triplet || negated || status !== "current") continue;
    objects.set(triplet.predicate, (objects.get(triplet.predicate) ?? new Set<string>()).add(triplet.object));
  }
  const shown = (object: string, index: number) => {
    const ref = refOf(object);
    const other = ref && describe(ref);
    return (
      <Fragment key={object}>
        {index > 0 && ", "}
        {other ? <Link to={other.url}>{other.name}</Link> : object}
      </Fragment>
    );
  };
  return [...objects]
    .slice(0, MOST_RELATIONS)
    .map(([predicate, each]) => [inWords(predicate), [...each].slice(0, MOST_RELATIONS).map(shown)]);
}
