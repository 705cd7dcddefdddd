import { api, useRead } from "../api/client";
import type { Schemas } from "../api/types";
import { useAction } from "../api/useAction";
import { ConnectionBadge } from "../health/Connections";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { TextField } from "../ui/Field";
import { type Entered, Form } from "../ui/Form";
import { List, Muted, Row, Section, Stack } from "../ui/Layout";
import { Awaiting } from "../ui/Notice";
import { ConnectDialog } from "./ConnectDialog";
import { useConfig, useConfiguring } from "./config";
import { Entry, Removal } from "./Entry";
import { SecretField } from "./SecretField";

type Bridge = Schemas["Bridge"];

// A connection that drops sends no event, so this screen asks, for as long as it is in view.
const WATCHED = { refetchInterval: 3000, staleTime: 0 };

export function Bridges() {
  const read = useRead("get", "/api/bridges", {}, WATCHED);
  if (!read.data) return <Awaiting query={read} />;
  return (
    <Stack gap="large">
      {read.data.bridges.map((bridge) => (
        <BridgeSection key={bridge.kind.name} {...bridge} />
      ))}
    </Stack>
  );
}

function BridgeSection(bridge: Bridge) {
  const { kind, links, has_token, connection } = bridge;
  // The bridge may have a token from its own environment, which the broker does not see.
  const isSetUp = has_token || Boolean(connection) || !kind.token_key;
  return (
    <Section
      title={kind.title}
      hint={isSetUp ? kind.how_to_connect : kind.set_up}
      action={isSetUp && <ConnectDialog kind={kind} />}
    >
      <List>
        {kind.token_key && <Token {...bridge} />}
        {links.map((state) => (
          <LinkEntry key={state.link.id} {...state} />
        ))}
      </List>
    </Section>
  );
}

function Token({ kind, has_token, connection }: Bridge) {
  const removing = useConfiguring();
  const verb = has_token ? "Replace" : "Set";
  const title = `${verb} the ${kind.title} token`;
  const actions = (
    <>
      <Dialog title={title} trigger={<Button aria-label={title}>{verb}</Button>}>
        {(close) => <TokenForm kind={kind} close={close} />}
      </Dialog>
      {has_token && (
        <Removal
          of={`the ${kind.title} token`}
          action={{ ...removing, run: (_, onDone) => removing.run({ [kind.token_key]: null }, onDone) }}
        >
          Its links are kept, and their messages wait for another token.
        </Removal>
      )}
    </>
  );
  return (
    <Entry actions={actions} details={connection?.detail && <Muted>{connection.detail}</Muted>}>
      <Row>
        <strong>Token</strong>
        {connection ? <ConnectionBadge {...connection} /> : <Badge>{has_token ? "Saved" : "Not set"}</Badge>}
      </Row>
    </Entry>
  );
}

function TokenForm({ kind, close }: Pick<Bridge, "kind"> & { close: () => void }) {
  const saving = useConfiguring();
  const address = useConfig().data?.[kind.address_key];
  const changes = (entered: Entered) => ({
    [kind.token_key]: entered.text("secret"),
    ...(entered.has("address") && { [kind.address_key]: entered.text("address") || null }),
  });
  return (
    <Form action={saving} submitLabel="Save" onSubmit={(entered) => saving.run(changes(entered), close)}>
      <p>{kind.set_up}</p>
      <SecretField label="Token" />
      {typeof address === "string" && <TextField name="address" label="Address" defaultValue={address} />}
    </Form>
  );
}

function LinkEntry({ link, trouble }: Schemas["LinkState"]) {
  const removing = useAction(
    () => api.DELETE("/api/bridges/links/{link_id}", { params: { path: { link_id: link.id } } }),
    ["/api/bridges"],
  );
  const far = link.remote.title || link.remote.id;
  const actions = (
    <Removal of={`the link to ${far}`} action={removing}>
      Nothing more crosses, not even messages that still wait to go out.
    </Removal>
  );
  return (
    <Entry actions={actions} details={trouble && <Muted>{trouble.detail}</Muted>}>
      <Row>
        <strong>{link.channel ? `#${link.channel}` : `@${link.member}`}</strong>
        <span>and {far}</span>
        {trouble && <ConnectionBadge {...trouble} />}
      </Row>
    </Entry>
  );
}
