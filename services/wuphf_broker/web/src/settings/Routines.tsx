import { CalendarClock, Pencil, Plus } from "lucide-react";
import { Link } from "react-router";
import { api, useRead } from "../api/client";
import { useAction } from "../api/useAction";
import { channelLabel, useDisplayName, useRoster } from "../office/roster";
import { channelUrl } from "../routes";
import { Badge, Problem } from "../ui/Badge";
import { Button, IconButton } from "../ui/Button";
import { When } from "../ui/format";
import { Facts, List, Muted, Row, Section } from "../ui/Layout";
import { Awaiting, Notice } from "../ui/Notice";
import { Entry, Removal } from "./Entry";
import { type Routine, RoutineDialog } from "./RoutineDialog";
import { scheduleInWords } from "./schedule";

type Turn = NonNullable<Routine["last_turn"]>;

const OUTCOMES: Record<NonNullable<Turn["ending"]>["outcome"], string> = {
  done: "finished",
  skipped: "had nothing to do",
  held: "was held",
  retried: "will try again",
  failed: "failed",
  no_model: "had no model",
  canceled: "was stopped",
};

export function Routines() {
  const read = useRead("get", "/api/routines");
  if (!read.data) return <Awaiting query={read} />;
  const add = (
    <RoutineDialog
      trigger={
        <Button tone="primary">
          <Plus size={15} /> New routine
        </Button>
      }
    />
  );
  return (
    <Section
      title="Routines"
      hint="A routine posts a message on a schedule, which wakes whom it names, or else the lead."
      action={add}
    >
      {!read.data.routines.length && (
        <Notice icon={CalendarClock} title="No routines yet">
          <p>Add one for what you would ask again and again, such as a stand-up on weekday mornings.</p>
        </Notice>
      )}
      <List>
        {read.data.routines.map((routine) => (
          <RoutineEntry key={routine.name} routine={routine} />
        ))}
      </List>
    </Section>
  );
}

function RoutineEntry({ routine }: { routine: Routine }) {
  const { name, cron, time_zone, channel, paused, next_at, last_at, last_turn } = routine;
  const place = useRoster().data?.channels.find(({ slug }) => slug === channel);
  const steering = useAction(
    (action: "pause" | "resume" | "run", headers) =>
      api.POST("/api/routines/{name}/{action}", { params: { path: { name, action } }, headers }),
    ["/api/routines"],
  );
  const removing = useAction(
    () => api.DELETE("/api/routines/{name}", { params: { path: { name } } }),
    ["/api/routines"],
  );
  const actions = (
    <>
      <RoutineDialog routine={routine} trigger={<IconButton icon={Pencil} label={`Edit ${name}`} />} />
      <Removal of={name} action={removing}>
        The messages that it has posted are kept.
      </Removal>
    </>
  );
  const details = (
    <>
      <p>{routine.message}</p>
      <Facts
        items={{
          When: `${scheduleInWords(cron) ?? cron} (${time_zone})`,
          Where: <Link to={channelUrl(channel)}>{place ? channelLabel(place) : channel}</Link>,
          "Next run": next_at && <When at={next_at} />,
          "Last run": last_at ? (
            <>
              <When at={last_at} />
              {last_turn && <Outcome turn={last_turn} />}
            </>
          ) : (
            "Never"
          ),
        }}
      />
      <Row>
        <Button aria-disabled={steering.isPending} onClick={() => steering.isPending || steering.run("run")}>
          Run now
        </Button>
        <Button onClick={() => steering.run(paused ? "resume" : "pause")}>
          {paused ? "Resume" : "Pause"}
        </Button>
      </Row>
      <Problem error={steering.error} />
    </>
  );
  return (
    <Entry actions={actions} details={details}>
      <Row>
        <strong>{name}</strong> {paused && <Badge tone="warning">Paused</Badge>}
      </Row>
    </Entry>
  );
}

function Outcome({ turn: { agent, wake, ending } }: { turn: Turn }) {
  return (
    <>
      {" · "}
      <Link to={channelUrl(wake.channel, wake.last_message)}>
        {useDisplayName(agent)} {ending ? OUTCOMES[ending.outcome] : "has started"}
      </Link>
      {ending?.problem && (
        <p>
          <Muted>{ending.problem}</Muted>
        </p>
      )}
    </>
  );
}
