import type { ReactElement } from "react";
import { useNavigate } from "react-router";
import { api, bodyOf } from "../api/client";
import type { Channel, Schemas } from "../api/types";
import { useAction } from "../api/useAction";
import { channelUrl } from "../routes";
import { Button } from "../ui/Button";
import { Confirm, Dialog } from "../ui/Dialog";
import { CheckField, FieldGroup, TextField } from "../ui/Field";
import { Form } from "../ui/Form";
import { ROSTER, slugOf, useRoster } from "./roster";

/** Without a channel, it makes one. */
export function ChannelDialog({ channel, trigger }: { channel?: Channel; trigger: ReactElement }) {
  return (
    <Dialog title={channel ? `Edit #${channel.name}` : "New channel"} trigger={trigger}>
      {(close) => <ChannelForm channel={channel} close={close} />}
    </Dialog>
  );
}

function ChannelForm({ channel, close }: { channel?: Channel; close: () => void }) {
  const { members = [], lead } = useRoster().data ?? {};
  const navigate = useNavigate();
  const saving = useAction(
    (body: Schemas["ChannelChange"], headers) => bodyOf(api.POST("/api/channels", { body, headers })),
    ROSTER,
  );
  return (
    <Form
      action={saving}
      submitLabel={channel ? "Save" : "Create"}
      beside={channel && <RemoveChannel channel={channel} />}
      onSubmit={(entered) =>
        saving.run(
          {
            action: channel ? "update" : "create",
            slug: channel?.slug ?? slugOf(entered.text("name"), "channel"),
            name: entered.text("name").replace(/^#/, ""),
            description: entered.text("description"),
            members: entered.all("members"),
          },
          ({ slug }) => {
            close();
            navigate(channelUrl(slug));
          },
        )
      }
    >
      <TextField name="name" label="Name" required defaultValue={channel?.name} />
      <TextField name="description" label="What it is for" defaultValue={channel?.description} />
      <FieldGroup label="Agents">
        {members.map(({ slug, name }) => (
          <CheckField
            key={slug}
            name="members"
            value={slug}
            label={slug === lead ? `${name}, who is in every channel` : name}
            disabled={slug === lead}
            defaultChecked={slug === lead || channel?.members.includes(slug)}
          />
        ))}
      </FieldGroup>
    </Form>
  );
}

function RemoveChannel({ channel: { slug, name } }: { channel: Channel }) {
  const navigate = useNavigate();
  const removing = useAction(async (_: void, headers) => {
    await api.POST("/api/channels", { body: { action: "remove", slug }, headers });
    navigate("/");
  }, ROSTER);
  return (
    <Confirm
      title={`Remove #${name}?`}
      trigger={<Button tone="danger">Remove</Button>}
      confirmLabel="Remove"
      action={removing}
    >
      Its messages are kept, and return if you make it again.
    </Confirm>
  );
}
