import { Plus } from "lucide-react";
import { api, useRead } from "../api/client";
import type { Schemas } from "../api/types";
import { useAction } from "../api/useAction";
import { useRoster } from "../office/roster";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { SelectField, TextField } from "../ui/Field";
import { Form } from "../ui/Form";

type Props = { kind: Schemas["TransportKind"] };

export function ConnectDialog({ kind }: Props) {
  const title = `Connect ${kind.title}`;
  const trigger = (
    <Button tone="primary" aria-label={title}>
      <Plus size={15} /> Connect
    </Button>
  );
  return (
    <Dialog title={title} trigger={trigger}>
      {(close) => <ConnectForm kind={kind} close={close} />}
    </Dialog>
  );
}

function ConnectForm({ kind, close }: Props & { close: () => void }) {
  const channels = useRoster().data?.channels ?? [];
  const connecting = useAction(
    (body: Schemas["NewLink"], headers) => api.POST("/api/bridges/links", { body, headers }),
    ["/api/bridges"],
  );
  return (
    <Form
      action={connecting}
      submitLabel="Connect"
      onSubmit={(entered) => {
        const ends = { channel: entered.text("channel"), member: entered.text("member") };
        connecting.run({ transport: kind.name, remote: entered.text("remote"), ...ends }, close);
      }}
    >
      <RemoteField kind={kind} />
      {kind.joins === "channel" ? (
        <SelectField
          name="channel"
          label="Channel"
          options={channels.map(({ slug }) => [slug, `#${slug}`])}
          hint="Everyone in the chat reads what is said there from now on, and can ask its agents."
        />
      ) : (
        <TextField
          name="member"
          label="Name"
          hint="What to mention it by. Leave it empty to have one chosen."
        />
      )}
    </Form>
  );
}

/** Typed, with what the far end offers as suggestions. */
function RemoteField({ kind }: Props) {
  const query = { transport: kind.name };
  const offered = useRead(
    "get",
    "/api/bridges/offers",
    { params: { query } },
    { staleTime: 0, retry: false },
  );
  return (
    <>
      <TextField
        name="remote"
        label={kind.remote_label}
        hint={offered.error?.message ?? kind.how_to_connect}
        list="bridge-offers"
        required
      />
      <datalist id="bridge-offers">
        {offered.data?.offers.map(({ id, title }) => (
          <option key={id} value={id} label={title} />
        ))}
      </datalist>
    </>
  );
}
