import { type ReactElement, useState } from "react";
import { api, bodyOf } from "../api/client";
import type { Schemas } from "../api/types";
import { useAction } from "../api/useAction";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { CheckField, SelectField, TextField } from "../ui/Field";
import { type Entered, Form } from "../ui/Form";
import { When } from "../ui/format";
import { Muted, Row, Stack } from "../ui/Layout";

type Wish = Schemas["InviteRequest"];
type InviteProps = { sharing: Schemas["Sharing"]; guest?: Schemas["ListedGuest"] };

const WAYS: [Wish["via"], string][] = [
  ["network", "Tailscale or WireGuard"],
  ["tunnel", "A public Cloudflare tunnel"],
  ["proxy", "My own proxy"],
];

export function InviteDialog({ trigger, ...props }: InviteProps & { trigger: ReactElement }) {
  return (
    <Dialog title={props.guest ? `Invite ${props.guest.name} back` : "Invite someone"} trigger={trigger}>
      {(close) => <Inviting {...props} close={close} />}
    </Dialog>
  );
}

function Inviting({ sharing, guest, close }: InviteProps & { close: () => void }) {
  const { network, tunnel } = sharing.addresses;
  const [via, setVia] = useState<Wish["via"]>(tunnel && !network ? "tunnel" : "network");
  const inviting = useAction(
    (body: Wish, headers) => bodyOf(api.POST("/api/share/invites", { body, headers })),
    ["/api/share"],
  );
  if (inviting.result) return <Made invite={inviting.result} close={close} />;

  const wish = (entered: Entered): Wish => ({
    via,
    guest: guest?.slug,
    bind: "",
    url: entered.text("url"),
    unsafe_lan: entered.has("unsafe_lan"),
    confirmed: Boolean(tunnel) || entered.has("confirmed"),
  });
  return (
    <Form action={inviting} submitLabel="Make the invite" onSubmit={(entered) => inviting.run(wish(entered))}>
      <SelectField
        label="Way in"
        options={WAYS}
        value={via}
        onChange={({ target }) => setVia(target.value as Wish["via"])}
      />
      {via === "network" && (
        <CheckField
          name="unsafe_lan"
          label="If there is neither, use the local network"
          hint="Nothing is encrypted there, so anyone on it can listen in."
        />
      )}
      {via === "tunnel" && !tunnel && (
        <CheckField name="confirmed" required label="Open a tunnel" hint={sharing.tunnel_warning} />
      )}
      {via === "proxy" && (
        <TextField
          name="url"
          type="url"
          required
          label="Address"
          hint="Its host must be in WUPHF_ALLOWED_HOSTS."
        />
      )}
    </Form>
  );
}

function Made({ invite, close }: { invite: Schemas["NewInvite"]; close: () => void }) {
  const toCopy = { readOnly: true, onFocus: ({ target }: { target: HTMLInputElement }) => target.select() };
  return (
    <Stack>
      <TextField label="Link" value={invite.url} autoFocus {...toCopy} />
      {invite.passcode && (
        <TextField
          label="Passcode"
          value={invite.passcode}
          hint="Send it another way than the link."
          {...toCopy}
        />
      )}
      <Muted>
        It is shown only now, and works once, until <When at={invite.expires_at} />.
      </Muted>
      <Row justify="end">
        <Button tone="primary" onClick={close}>
          Done
        </Button>
      </Row>
    </Stack>
  );
}
