import { api, useRead } from "../api/client";
import { useAction } from "../api/useAction";
import { Actor } from "../office/Actor";
import { useIs } from "../session/role";
import { Badge, Problem, type Tone } from "../ui/Badge";
import { Button } from "../ui/Button";
import { When } from "../ui/format";
import { Disclosure, List, Muted, Row, Section, Stack, Verbatim } from "../ui/Layout";
import { ActionPreview, numbered } from "./ActionPreview";
import { ACTION_ROUTES, type OutsideAction } from "./actions";

const NEWEST = { params: { query: { include_done: true, limit: 20 } } };
const ENDINGS: Partial<Record<OutsideAction["status"], Tone>> = {
  done: "good",
  failed: "danger",
  unknown: "danger",
  rejected: "neutral",
  canceled: "neutral",
};

/** What has been done in outside apps, and what is set up to go on. */
export function ActionRecord() {
  const ended = useRead("get", "/api/actions", NEWEST, { enabled: useIs("member") }).data?.actions.filter(
    ({ status }) => status in ENDINGS,
  );
  const { workflows = [], triggers = [] } =
    useRead("get", "/api/actions/automations", {}, { enabled: useIs("owner") }).data ?? {};
  return (
    <>
      {workflows.length + triggers.length > 0 && (
        <Section
          title="Workflows and triggers"
          hint="Deleting one is an action too, and comes here for approval."
        >
          <List>
            {workflows.map(({ name, description }) => (
              <Automation
                key={`workflow ${name}`}
                name={name}
                deletion="workflow_delete"
                does={description}
              />
            ))}
            {triggers.map(({ name, event_type, agent, channel }) => (
              <Automation
                key={`trigger ${name}`}
                name={name}
                deletion="relay_delete"
                does={`${event_type} wakes @${agent} in #${channel}`}
              />
            ))}
          </List>
        </Section>
      )}
      {ended && ended.length > 0 && (
        <Section title="Recent actions">
          <List>
            {ended.toReversed().map((action) => (
              <Ended key={action.id} action={action} />
            ))}
          </List>
        </Section>
      )}
    </>
  );
}

function Automation({ name, does, deletion }: { name: string; does: string; deletion: string }) {
  const body = {
    platform: "wuphf",
    action_id: deletion,
    data: { name },
    form_encoded: false,
    dry_run: false,
  };
  const deleting = useAction(
    (_: void, headers) => api.POST("/api/actions", { body, headers }),
    ACTION_ROUTES,
  );
  return (
    <li>
      <Row justify="between">
        <span>
          <strong>{name}</strong> <Muted>{does}</Muted>
        </span>
        <Button aria-label={`Delete ${name}`} disabled={deleting.isPending} onClick={() => deleting.run()}>
          Delete
        </Button>
      </Row>
      <Problem error={deleting.error} />
    </li>
  );
}

function Ended({ action }: { action: OutsideAction }) {
  const said = [...action.replies, action.problem, action.remark].filter(Boolean).join("\n\n");
  const label = (
    <>
      <Badge tone={ENDINGS[action.status]}>{action.status}</Badge> {action.title} <Muted>{action.id}</Muted>
    </>
  );
  return (
    <li>
      <Disclosure label={label}>
        <Stack gap="small">
          <ActionPreview action={action} />
          {said && <Verbatim>{said}</Verbatim>}
          {numbered(action.trail).map(([number, { at, by, what, version }]) => (
            <Muted key={number}>
              <When at={at} />: {what}, version {version}, by <Actor actor={by} />
            </Muted>
          ))}
        </Stack>
      </Disclosure>
    </li>
  );
}
