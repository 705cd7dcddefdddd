import { Plus, Users } from "lucide-react";
import { Link, useParams } from "react-router";
import type { Member } from "../api/types";
import { Avatar } from "../office/Avatar";
import { useWork } from "../office/activity";
import { useOfficePause } from "../office/pause";
import { useRoster } from "../office/roster";
import { agentUrl, taskUrl } from "../routes";
import { isOver, useTasks } from "../tasks/tasks";
import { Badge, Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Card, Grid, Muted, Row, Stack } from "../ui/Layout";
import { Awaiting } from "../ui/Notice";
import { Panel, Split } from "../ui/Panel";
import { Column, Screen } from "../ui/Screen";
import { AgentDesk } from "./AgentDesk";
import { AgentState } from "./AgentState";
import { MemberDialog } from "./MemberDialog";

export function TeamScreen() {
  const { slug } = useParams();
  const roster = useRoster();
  const { isPaused, toggle, error } = useOfficePause();
  const actions = (
    <>
      <Button onClick={toggle}>{isPaused ? "Resume all" : "Pause all"}</Button>
      <MemberDialog
        trigger={
          <Button tone="primary">
            <Plus size={15} /> Add an agent
          </Button>
        }
      />
    </>
  );
  const panel = slug && (
    <Panel key={slug} title="Agent" closeTo={agentUrl()}>
      <AgentDesk slug={slug} />
    </Panel>
  );
  return (
    <Split panel={panel}>
      <Screen title="Team" icon={Users} actions={actions}>
        <Column isWide>
          <Problem error={error} />
          {!roster.data && <Awaiting query={roster} />}
          <Grid>
            {roster.data?.members.map((member) => (
              <MemberCard key={member.slug} member={member} isLead={member.slug === roster.data.lead} />
            ))}
          </Grid>
        </Column>
      </Screen>
    </Split>
  );
}

function MemberCard({ member, isLead }: { member: Member; isLead: boolean }) {
  const work = useWork().find(({ agent }) => agent === member.slug);
  const tasks = useTasks().data?.filter((task) => task.owner === member.slug && !isOver(task)) ?? [];
  return (
    <Card>
      <Stack>
        <Row>
          <Avatar actor={member.slug} working={Boolean(work)} />
          <Link to={agentUrl(member.slug)}>
            <strong>{member.name}</strong>
          </Link>
          {isLead && <Badge tone="accent">Lead</Badge>}
          <AgentState member={member} />
        </Row>
        <Muted>{member.role}</Muted>
        {work && (work.detail || member.status) && <p>{work.detail || member.status}</p>}
        {tasks.map((task) => (
          <Muted key={task.id}>
            On <Link to={taskUrl(task.id)}>{task.title}</Link>
          </Muted>
        ))}
      </Stack>
    </Card>
  );
}
