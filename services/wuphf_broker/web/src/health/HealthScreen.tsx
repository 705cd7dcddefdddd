import { CircleCheck, HeartPulse } from "lucide-react";
import { useRead } from "../api/client";
import { ItemCard } from "../inbox/ItemCard";
import { ofJob } from "../inbox/items";
import { Sharing } from "../sharing/Sharing";
import { Badge, Callout, Problem, type Tone } from "../ui/Badge";
import { counted } from "../ui/format";
import { List, Muted, Row, Section, Stack } from "../ui/Layout";
import { Loading } from "../ui/Notice";
import { Column, Screen } from "../ui/Screen";
import { Connections } from "./Connections";
import styles from "./Health.module.css";
import { type Health, type Part, SERVERS, SERVICES, type State, stateOf, workName } from "./parts";
import { ModelTroubles, Outage, WaitingWork } from "./Troubles";

// A part that dies sends no event, so this screen asks, for as long as it is in view.
const WATCHED = { refetchInterval: 3000, staleTime: 0, retry: false };
const SHOWN_JOBS = 30;
const BADGES: Record<State["is"], [Tone, string]> = {
  up: ["good", "Up"],
  down: ["danger", "Down"],
  unknown: ["neutral", "Unknown"],
};

export function HealthScreen() {
  const { data, error } = useRead("get", "/api/status", {}, WATCHED);
  const health = error ? withoutBroker(error) : data;
  return (
    <Screen title="Health" icon={HeartPulse}>
      <Column>{health ? <Findings health={health} /> : <Loading />}</Column>
    </Screen>
  );
}

function withoutBroker({ message }: { message: string }): Health {
  return { idle: false, down: { broker: message }, lag: {}, waiting: {}, dead_letters: 0, connections: [] };
}

function Findings({ health }: { health: Health }) {
  const { down, lag, waiting, dead_letters } = health;
  const isAllUp = !Object.keys(down).length;
  return (
    <Stack gap="large">
      <Stack aria-live="polite">
        {isAllUp && (
          <Callout tone="good" icon={CircleCheck}>
            <strong>Every part is up.</strong>{" "}
            {dead_letters > 0 && `${counted(dead_letters, "job has", "jobs have")} failed: see below.`}
          </Callout>
        )}
        {[...SERVERS, ...SERVICES].map((part) => {
          const state = stateOf(part, down);
          return state.is === "down" && <Outage key={part.id} part={part} reason={state.reason} />;
        })}
        {!["broker", "nats", "agent-runner"].some((id) => id in down) && <ModelTroubles />}
      </Stack>
      <WaitingWork waiting={waiting} />
      {dead_letters > 0 && <FailedJobs />}
      <Connections connections={health.connections} />
      <Sharing />
      <Parts title="Servers" parts={SERVERS} down={down} />
      <Parts title="Services" parts={SERVICES} down={down} />
      <Lag lag={lag} isAllUp={isAllUp} />
    </Stack>
  );
}

function Parts({ title, parts, down }: { title: string; parts: readonly Part[]; down: Health["down"] }) {
  return (
    <Section title={title}>
      <List>
        {parts.map((part) => {
          const [tone, label] = BADGES[stateOf(part, down).is];
          return (
            <li key={part.id} className={styles.part}>
              <strong>{part.name}</strong>
              <Muted>{part.does}</Muted>
              <Badge tone={tone}>{label}</Badge>
            </li>
          );
        })}
      </List>
    </Section>
  );
}

function Lag({ lag, isAllUp }: { lag: Health["lag"]; isAllUp: boolean }) {
  const owed = Object.entries(lag).filter(([, count]) => count);
  const hint = owed.length
    ? "Work that is still owed. It clears by itself; if a figure never falls, run “wuphf doctor”."
    : "None. The office has caught up with all that it can do.";
  return (
    <Section title="Lag" hint={isAllUp ? hint : "It cannot all be counted while a part is down."}>
      <List>
        {owed.map(([queue, count]) => (
          <li key={queue}>
            <Row justify="between">
              {workName(queue)} <strong>{count.toLocaleString()}</strong>
            </Row>
          </li>
        ))}
      </List>
    </Section>
  );
}

function FailedJobs() {
  const { data, error } = useRead("get", "/api/dead-letters", {}, WATCHED);
  const jobs = data?.dead_letters ?? [];
  return (
    <Section
      title="Failed jobs"
      hint="The services gave up on these dead letters. Mend the cause and retry, or drop them."
    >
      {!data && !error && <Loading />}
      <Problem error={error} />
      {jobs.slice(0, SHOWN_JOBS).map((job) => (
        <ItemCard key={job.id} item={ofJob(job)} />
      ))}
      {jobs.length > SHOWN_JOBS && (
        <Callout>{jobs.length - SHOWN_JOBS} more come as you settle these.</Callout>
      )}
    </Section>
  );
}
