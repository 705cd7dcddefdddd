import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { Row } from "../ui/Layout";
import { useConfig, useConfiguring } from "./config";
import { Entry, Removal } from "./Entry";
import { SecretField } from "./SecretField";

export const PROVIDER_KEYS: Record<string, string> = {
  anthropic_api_key: "Anthropic key",
  openai_api_key: "OpenAI key",
  codex_api_key: "Codex key",
  opencode_api_key: "OpenCode key",
  ollama_api_key: "Ollama key",
  openclaw_http_api_key: "OpenClaw key",
  openclaw_token: "OpenClaw gateway token",
  hermes_agent_api_key: "Hermes Agent key",
  one_api_key: "One key",
  composio_api_key: "Composio key",
};

export function ProviderKey({ name }: { name: string }) {
  const isSet = Boolean(useConfig().data?.[name]);
  const removing = useConfiguring();
  const label = PROVIDER_KEYS[name] ?? name;
  const verb = isSet ? "Replace" : "Set";
  const actions = (
    <>
      <Dialog
        title={`${verb} the ${label}`}
        trigger={<Button aria-label={`${verb} the ${label}`}>{verb}</Button>}
      >
        {(close) => <KeyForm name={name} close={close} />}
      </Dialog>
      {isSet && (
        <Removal
          of={`the ${label}`}
          action={{ ...removing, run: (_, onDone) => removing.run({ [name]: null }, onDone) }}
        >
          The provider then uses its own login, if it has one.
        </Removal>
      )}
    </>
  );
  return (
    <Entry actions={actions}>
      <Row>
        <strong>{label}</strong>{" "}
        <Badge tone={isSet ? "good" : "neutral"}>{isSet ? "Saved" : "Not set"}</Badge>
      </Row>
    </Entry>
  );
}

function KeyForm({ name, close }: { name: string; close: () => void }) {
  const saving = useConfiguring();
  return (
    <Form
      action={saving}
      submitLabel="Save"
      onSubmit={(entered) => saving.run({ [name]: entered.text("secret") }, close)}
    >
      <SecretField label="Key" />
    </Form>
  );
}
