import { CircleAlert, Hourglass } from "lucide-react";
import { Link } from "react-router";
import { useRead } from "../api/client";
import { MessageMarkdown } from "../markdown/MessageMarkdown";
import { settingsUrl } from "../routes";
import { Callout } from "../ui/Badge";
import { When } from "../ui/format";
import { List, Muted, Row, Section, Stack } from "../ui/Layout";
import { type Health, type Part, SERVERS, workName } from "./parts";

export function Outage({ part, reason }: { part: Part; reason: string }) {
  return (
    <Callout tone="danger" icon={CircleAlert}>
      <Stack gap="small">
        <p>
          <strong>{part.name} is down.</strong> {part.whileDown}
        </p>
        <p>
          The office starts its own parts again by itself. If this lasts, read <code>logs/{part.id}.log</code>{" "}
          in the office’s home, or <code>docker compose logs {part.id}</code>.
          {SERVERS.includes(part) && " If the server is one of yours, check that it runs and can be reached."}
        </p>
        <Muted>{reason}</Muted>
      </Stack>
    </Callout>
  );
}

/** What keeps agents from answering though every part is up. */
export function ModelTroubles() {
  // A login or an installation, in a terminal, sends no event.
  const model = useRead("get", "/api/model", {}, { staleTime: 0 }).data;
  const problem = model?.provider === "none" ? "Chat, the wiki and search work without one." : model?.problem;
  const resting = Object.entries(useRead("get", "/api/controls").data?.resting ?? {});
  return (
    <>
      {problem && (
        <Callout tone="warning" icon={CircleAlert}>
          <Stack gap="small">
            <strong>Agents have no model to answer with.</strong>
            <MessageMarkdown text={problem} tagged={[]} />
            <Link to={settingsUrl("model")}>Set up a model</Link>
          </Stack>
        </Callout>
      )}
      {resting
        .filter(([, { until }]) => Date.parse(until) > Date.now())
        .map(([provider, { until, reason }]) => (
          <Callout key={provider} tone="warning" icon={Hourglass}>
            <Stack gap="small">
              <p>
                <strong>{provider} is at its usage limit.</strong> Its work is kept, and goes on at{" "}
                <When at={until} />. To try sooner, send <code>/resume</code> in any channel.
              </p>
              <Muted>{reason}</Muted>
            </Stack>
          </Callout>
        ))}
    </>
  );
}

export function WaitingWork({ waiting }: { waiting: Health["waiting"] }) {
  const queues = Object.entries(waiting);
  if (!queues.length) return null;
  return (
    <Section
      title="Waiting for a model"
      hint="This work is kept, and runs once there is a model and the budget for it."
    >
      <List>
        {queues.map(([queue, { owed, waiting_for }]) => (
          <li key={queue}>
            <Row justify="between">
              <strong>{workName(queue)}</strong> <strong>{owed.toLocaleString()}</strong>
            </Row>
            <MessageMarkdown text={waiting_for} tagged={[]} />
          </li>
        ))}
      </List>
    </Section>
  );
}
