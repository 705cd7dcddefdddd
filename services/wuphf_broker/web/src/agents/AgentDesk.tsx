import { CirclePause, CirclePlay, Hourglass, Square, UserX } from "lucide-react";
import { api, useRead } from "../api/client";
import type { Member } from "../api/types";
import { useAction } from "../api/useAction";
import { Avatar } from "../office/Avatar";
import { useWork } from "../office/activity";
import { useRoster } from "../office/roster";
import { Callout, Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Muted, Row, Section, Stack } from "../ui/Layout";
import { Awaiting, Notice } from "../ui/Notice";
import { Column } from "../ui/Screen";
import { AgentState } from "./AgentState";
import { MemberDialog } from "./MemberDialog";
import { TurnCard } from "./TurnCard";

const SHOWN_TURNS = 15;

/** What an agent is doing and has done, and the means to stop it. */
export function AgentDesk({ slug }: { slug: string }) {
  const roster = useRoster();
  const member = roster.data?.members.find((each) => each.slug === slug);
  if (!roster.data) return <Awaiting query={roster} />;
  if (!member) {
    return (
      <Notice icon={UserX} title={`There is no @${slug}`}>
        <p>The Team screen lists who works here.</p>
      </Notice>
    );
  }
  return (
    <Column>
      <Stack gap="large">
        <Stack>
          <Row>
            <Avatar actor={slug} size="large" />
            <Stack gap="small">
              <h2>{member.name}</h2>
              <Row>
                <Muted>@{slug}</Muted> <AgentState member={member} />
              </Row>
            </Stack>
          </Row>
          <Muted>{member.role}</Muted>
          {member.held.map((reason) => (
            <Callout key={reason} tone="warning" icon={Hourglass}>
              {reason}
            </Callout>
          ))}
          <Controls member={member} />
        </Stack>
        <Turns slug={slug} />
      </Stack>
    </Column>
  );
}

function Controls({ member }: { member: Member }) {
  const isWorking = useWork().some((work) => work.agent === member.slug);
  const isPaused = Object.hasOwn(useRead("get", "/api/controls").data?.paused ?? {}, member.slug);
  const steering = useAction(
    (route: "/api/cancel" | "/api/pause" | "/api/resume", headers) =>
      api.POST(route, { body: { agent: member.slug }, headers }),
    ["/api/controls", "/api/turns"],
  );
  return (
    <>
      <Row>
        <Button
          tone="danger"
          disabled={!isWorking && !member.waiting}
          onClick={() => steering.run("/api/cancel")}
        >
          <Square size={13} fill="currentColor" /> Stop
        </Button>
        <Button onClick={() => steering.run(isPaused ? "/api/resume" : "/api/pause")}>
          {isPaused ? <CirclePlay size={15} /> : <CirclePause size={15} />} {isPaused ? "Resume" : "Pause"}
        </Button>
        <MemberDialog member={member} trigger={<Button>Edit</Button>} />
      </Row>
      <Problem error={steering.error} />
    </>
  );
}

function Turns({ slug }: { slug: string }) {
  const read = useRead("get", "/api/turns", { params: { query: { agent: slug, limit: SHOWN_TURNS } } });
  const isWorking = useWork().some((work) => work.agent === slug);
  if (!read.data) return <Awaiting query={read} />;
  const turns = read.data.turns.toReversed();
  return (
    <Section
      title="Turns"
      hint={!turns.length && "None yet. It wakes when it is addressed, and costs nothing until then."}
    >
      {turns.map((turn, age) => (
        <TurnCard
          key={`${turn.id}-${turn.attempt}`}
          turn={turn}
          isRunning={isWorking && !age && !turn.ending}
        />
      ))}
    </Section>
  );
}
