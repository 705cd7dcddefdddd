import { Badge, type Tone } from "../ui/Badge";
import { When } from "../ui/format";
import { List, Muted, Section } from "../ui/Layout";
import styles from "./Health.module.css";
import type { Health } from "./parts";

type Connection = Health["connections"][number];

const BADGES: Record<Connection["state"], [Tone, string]> = {
  up: ["good", "Connected"],
  connecting: ["neutral", "Connecting"],
  retrying: ["warning", "Trying again"],
  refused: ["danger", "Needs you"],
};

export function ConnectionBadge({ state }: Pick<Connection, "state">) {
  const [tone, label] = BADGES[state];
  return <Badge tone={tone}>{label}</Badge>;
}

export function Connections({ connections }: Pick<Health, "connections">) {
  if (!connections.length) return null;
  return (
    <Section title="Outside services">
      <List>
        {connections.map(({ name, state, detail, since }) => (
          <li key={name} className={styles.part}>
            <strong>{name}</strong>
            <Muted>
              {detail} Since <When at={since} />.
            </Muted>
            <ConnectionBadge state={state} />
          </li>
        ))}
      </List>
    </Section>
  );
}
