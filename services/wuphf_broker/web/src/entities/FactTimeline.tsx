import { Quote } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "react-router";
import { api } from "../api/client";
import { useAction } from "../api/useAction";
import { OnlyFor } from "../session/role";
import { Badge, Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { counted, day } from "../ui/format";
import { Muted, Row, Stack } from "../ui/Layout";
import { Awaiting, Notice } from "../ui/Notice";
import { Column } from "../ui/Screen";
import { dayOf, standingOn, turningDays } from "./asOf";
import { FactSources } from "./FactSources";
import styles from "./FactTimeline.module.css";
import { type EntityRef, type Fact, useFacts } from "./facts";

const BATCH = 100;

export function FactTimeline({ entity }: { entity: EntityRef }) {
  const read = useFacts(entity);
  const [parameters, setParameters] = useSearchParams();
  const [limit, setLimit] = useState(BATCH);
  if (!read.data) return <Awaiting query={read} />;
  const { facts } = read.data;
  if (!facts.length) {
    return (
      <Notice icon={Quote} title="No facts yet">
        <p>Drop a document that mentions them into a channel, or tell an agent what you know.</p>
      </Notice>
    );
  }

  const today = dayOf(new Date().toISOString());
  const days = turningDays(facts, today);
  const asked = parameters.get("as_of") ?? today;
  const stop = Math.max(
    0,
    days.findLastIndex((each) => each <= asked),
  );
  const asOf = days[stop] ?? today;
  const known = facts.filter((fact) => asOf === today || standingOn(asOf, fact) !== "not yet").reverse();
  return (
    <Column>
      <Stack gap="large">
        <div className={styles.slider}>
          <Row justify="between">
            <h1>
              {read.data.entity?.name} as of {asOf === today ? "today" : day(asOf)}
            </h1>
            <Muted role="status">
              {counted(facts.filter((fact) => standingOn(asOf, fact) === "true").length, "fact")} true
            </Muted>
          </Row>
          <input
            type="range"
            aria-label="As of"
            aria-valuetext={day(asOf)}
            max={days.length - 1}
            value={stop}
            onChange={({ target }) =>
              setParameters({ view: "facts", as_of: days[target.valueAsNumber] ?? today }, { replace: true })
            }
          />
          <Row justify="between">
            <Muted>{day(days[0] ?? today)}</Muted>
            <Muted>{day(days.at(-1) ?? today)}</Muted>
          </Row>
        </div>
        <ol className={styles.timeline} aria-label="Facts">
          {known.slice(0, limit).map((fact) => (
            <Entry key={fact.id} fact={fact} asOf={asOf} />
          ))}
        </ol>
        {known.length > limit && <Button onClick={() => setLimit(limit + BATCH)}>Show earlier facts</Button>}
      </Stack>
    </Column>
  );
}

function Entry({ fact, asOf }: { fact: Fact; asOf: string }) {
  const standing = standingOn(asOf, fact);
  const isRetired = fact.status === "retired";
  const named = { entity_kind: fact.kind, entity_slug: fact.slug, fact_id: fact.id };
  const changing = useAction(
    (_: void, headers) =>
      isRetired
        ? api.POST("/api/entity/fact/restore", { body: named, headers })
        : api.POST("/api/entity/fact/retire", {
            body: { ...named, was_never_true: false, reason: "" },
            headers,
          }),
    ["/api/entity/"],
  );
  return (
    <li data-standing={standing}>
      <Stack gap="small">
        <Row justify="between">
          <Row>
            <Muted>
              {day(fact.valid_from)} {fact.valid_until && `to ${day(fact.valid_until)}`}
            </Muted>
            {standing !== "true" && <Badge>{standing === "ended" ? "No longer true" : "Not yet true"}</Badge>}
            {!isRetired && fact.disputed_with.length > 0 && <Badge tone="danger">Disputed</Badge>}
          </Row>
          <OnlyFor who="member">
            <Button tone="quiet" disabled={changing.isPending} onClick={() => changing.run()}>
              {isRetired ? "Restore" : "Retire"}
            </Button>
          </OnlyFor>
        </Row>
        <p>{fact.text}</p>
        <FactSources fact={fact} />
        <Problem error={changing.error} />
      </Stack>
    </li>
  );
}
