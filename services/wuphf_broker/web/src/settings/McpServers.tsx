import { Plug } from "lucide-react";
import { api } from "../api/client";
import type { Member } from "../api/types";
import { useAction } from "../api/useAction";
import { ROSTER, useRoster } from "../office/roster";
import { Callout, Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { TextArea } from "../ui/Field";
import { Form } from "../ui/Form";
import { List, Muted, Row, Section, Stack } from "../ui/Layout";
import { Awaiting, Notice } from "../ui/Notice";
import { useConfig } from "./config";
import { serversIn } from "./serversJson";

const EXAMPLE = `{"crm": {"command": "crm-mcp", "env": {"CRM_KEY": "\${CRM_KEY}"}},
 "docs": {"url": "https://docs.example.com/mcp"}}`;

export function McpServers() {
  const config = useConfig();
  const roster = useRoster();
  if (!config.data || !roster.data) return <Awaiting query={config.data ? roster : config} />;
  const names = config.data.mcp_servers as string[];
  const title = names.length ? "Replace the list" : "Add servers";
  const edit = (
    <Dialog title={title} trigger={<Button tone="primary">{title}</Button>}>
      {(close) => <ServersForm names={names} close={close} />}
    </Dialog>
  );
  return (
    <Section
      title="MCP servers"
      hint="Your own tools, for the agents that you choose. They run with your rights, and no call waits for your approval."
      action={edit}
    >
      {!names.length && (
        <Notice icon={Plug} title="No MCP servers yet">
          <p>Paste their settings, as you would for any MCP client, and then choose who may use each.</p>
        </Notice>
      )}
      <List>
        {names.map((name) => (
          <Server key={name} name={name} members={roster.data.members} />
        ))}
      </List>
    </Section>
  );
}

function Server({ name, members }: { name: string; members: Member[] }) {
  const giving = useAction(({ slug, mcp_servers: had }: Member, headers) => {
    const mcp_servers = had.includes(name) ? had.filter((each) => each !== name) : [...had, name];
    return api.POST("/api/office-members", { body: { action: "update", slug, mcp_servers }, headers });
  }, ROSTER);
  return (
    <li>
      <Stack gap="small">
        <strong>{name}</strong>
        <Row role="group" aria-label={`Who may use ${name}`}>
          <Muted>Who may use it:</Muted>
          {members.map((member) => (
            <Button
              key={member.slug}
              aria-pressed={member.mcp_servers.includes(name)}
              onClick={() => giving.run(member)}
            >
              {member.name}
            </Button>
          ))}
        </Row>
        <Problem error={giving.error} />
      </Stack>
    </li>
  );
}

function ServersForm({ names, close }: { names: string[]; close: () => void }) {
  const saving = useAction(
    async (text: string, headers) =>
      api.POST("/api/config", { body: { mcp_servers: serversIn(text) }, headers }),
    ["/api/config"],
  );
  return (
    <Form
      action={saving}
      submitLabel="Save"
      onSubmit={(entered) => saving.run(entered.text("servers"), close)}
    >
      {names.length > 0 && (
        <Callout tone="warning">
          This takes the place of {names.join(", ")}. Their settings may hold keys, so they are not shown: to
          change just one, edit config.json in the office’s home.
        </Callout>
      )}
      <TextArea
        name="servers"
        label="Servers, as JSON"
        required
        minRows={6}
        spellCheck={false}
        placeholder={EXAMPLE}
        hint={`\${NAME} in env, headers or url stands for a stored secret. {} removes every server.`}
      />
    </Form>
  );
}
