import { Plus } from "lucide-react";
import { Link } from "react-router";
import { api, useRead } from "../api/client";
import type { Schemas } from "../api/types";
import { useAction } from "../api/useAction";
import { taskUrl } from "../routes";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { TextField } from "../ui/Field";
import { Form } from "../ui/Form";
import { List, Muted, Section, Stack } from "../ui/Layout";
import { Awaiting } from "../ui/Notice";
import { useConfig } from "./config";
import { Entry, Removal } from "./Entry";
import { PROVIDER_KEYS, ProviderKey } from "./ProviderKey";
import { SecretField } from "./SecretField";

export function Secrets() {
  const config = useConfig();
  // No event tells of a secret that was set or removed elsewhere.
  const secrets = useRead("get", "/api/secrets", {}, { staleTime: 0 });
  if (!config.data || !secrets.data) return <Awaiting query={config.data ? secrets : config} />;
  const add = (
    <Dialog
      title="Add a secret"
      trigger={
        <Button tone="primary">
          <Plus size={15} /> Add a secret
        </Button>
      }
    >
      {(close) => <SecretForm close={close} />}
    </Dialog>
  );
  return (
    <Stack gap="large">
      <Section
        title="Stored secrets"
        hint="For MCP servers and tasks. They are kept encrypted, and never shown again."
        action={add}
      >
        {!secrets.data.names.length && (
          <Muted>None yet. An agent that needs one for a task asks in your inbox.</Muted>
        )}
        <List>
          {secrets.data.names.map((key) => (
            <Secret key={key} storedAs={key} />
          ))}
        </List>
      </Section>
      <Section
        title="Providers’ keys"
        hint="Kept in config.json, which only you can read. A provider that you are logged in to needs none."
      >
        <List>
          {Object.keys(PROVIDER_KEYS).map((name) => (
            <ProviderKey key={name} name={name} />
          ))}
        </List>
      </Section>
    </Stack>
  );
}

/** A task's secret is stored as `task-12.NAME`. */
function Secret({ storedAs }: { storedAs: string }) {
  const [name, task] = storedAs.split(".").toReversed();
  const removing = useAction(
    () => api.DELETE("/api/secrets/{name}", { params: { path: { name: storedAs } } }),
    ["/api/secrets"],
  );
  const actions = (
    <>
      {!task && (
        <Dialog title={`Replace ${name}`} trigger={<Button aria-label={`Replace ${name}`}>Replace</Button>}>
          {(close) => <SecretForm name={name} close={close} />}
        </Dialog>
      )}
      <Removal of={storedAs} action={removing}>
        It cannot be brought back, and what uses it will fail.
      </Removal>
    </>
  );
  return (
    <Entry actions={actions}>
      <code>{name}</code>{" "}
      {task && (
        <Muted>
          Only for <Link to={taskUrl(task)}>{task}</Link>
        </Muted>
      )}
    </Entry>
  );
}

function SecretForm({ name, close }: { name?: string; close: () => void }) {
  const saving = useAction(
    (body: Schemas["NewSecret"], headers) => api.POST("/api/secrets", { body, headers }),
    ["/api/secrets"],
  );
  return (
    <Form
      action={saving}
      submitLabel="Save"
      onSubmit={(entered) =>
        saving.run({ name: name ?? entered.text("name"), value: entered.text("secret") }, close)
      }
    >
      {!name && (
        <TextField
          name="name"
          label="Name"
          required
          placeholder="CRM_KEY"
          pattern="[A-Z][A-Z0-9_]*"
          title="Capitals, digits and underscores"
          hint="In capitals, digits and underscores. It replaces one of the same name."
        />
      )}
      <SecretField label="Value" />
    </Form>
  );
}
