import { UserPlus } from "lucide-react";
import { api, useRead } from "../api/client";
import type { Schemas } from "../api/types";
import { useAction } from "../api/useAction";
import { Entry } from "../settings/Entry";
import { Badge, Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Confirm } from "../ui/Dialog";
import { inWords, When } from "../ui/format";
import { List, Muted, Row, Section } from "../ui/Layout";
import { InviteDialog } from "./InviteDialog";

const SHARE = ["/api/share"] as const;
const SHOWN_DEAD_INVITES = 3;

export function Sharing() {
  // A tunnel that ends sends no event.
  const sharing = useRead("get", "/api/share", {}, { refetchInterval: 3000, retry: false }).data;
  const stopping = useAction((_: void, headers) => api.POST("/api/share/stop", { headers }), SHARE);
  if (!sharing) return null;

  const addresses = Object.values(sharing.addresses);
  const open = sharing.invites.filter(({ state }) => state === "open");
  const dead = sharing.invites.filter(({ state }) => state !== "open").slice(-SHOWN_DEAD_INVITES);
  const actions = (
    <Row>
      {addresses.length > 0 && (
        <Confirm
          title="Stop sharing?"
          trigger={<Button>Stop sharing</Button>}
          confirmLabel="Stop sharing"
          action={stopping}
        >
          Guests lose their way in, and open invites are withdrawn. No one is revoked.
        </Confirm>
      )}
      <InviteDialog
        sharing={sharing}
        trigger={
          <Button tone="primary">
            <UserPlus size={15} /> Invite someone
          </Button>
        }
      />
    </Row>
  );
  return (
    <Section
      title="Sharing"
      hint={
        addresses.length ? `Guests come in at ${addresses.join(" and ")}.` : "No address is open to guests."
      }
      action={actions}
    >
      <List>
        {sharing.guests.map((guest) => (
          <Guest key={guest.slug} guest={guest} sharing={sharing} />
        ))}
        {[...open, ...dead].map((invite) => (
          <Invite key={invite.id} invite={invite} />
        ))}
      </List>
    </Section>
  );
}

function Guest({ guest, sharing }: { guest: Schemas["ListedGuest"]; sharing: Schemas["Sharing"] }) {
  const { slug, name, role, state } = guest;
  const params = { path: { slug } };
  const other = role === "guest" ? "member" : "guest";
  const changing = useAction(
    (_: void, headers) => api.POST("/api/guests/{slug}", { params, body: { role: other }, headers }),
    SHARE,
  );
  const revoking = useAction(() => api.DELETE("/api/guests/{slug}", { params }), SHARE);
  const actions = (
    <>
      <InviteDialog
        sharing={sharing}
        guest={guest}
        trigger={<Button aria-label={`New link for ${name}`}>New link</Button>}
      />
      {state !== "revoked" && (
        <>
          <Confirm
            title={`Make ${name} a ${other}?`}
            trigger={<Button aria-label={`Make ${other}: ${name}`}>Make {other}</Button>}
            confirmLabel={`Make ${other}`}
            action={changing}
          >
            A member approves requests, actions, tasks, pages and skills, and can have agents run commands.
          </Confirm>
          <Button
            tone="danger"
            aria-label={`Revoke ${name}`}
            disabled={revoking.isPending}
            onClick={() => revoking.run()}
          >
            Revoke
          </Button>
        </>
      )}
    </>
  );
  return (
    <Entry actions={actions}>
      <strong>{name}</strong>{" "}
      <Badge tone={state === "active" ? "good" : "neutral"}>
        {inWords(state === "active" ? role : state)}
      </Badge>{" "}
      <Muted>
        {slug}
        {state === "active" && (
          <>
            , until <When at={guest.until} />
          </>
        )}
      </Muted>
      <Problem error={revoking.error} />
    </Entry>
  );
}

function Invite({ invite: { id, state, expires_at, wrong_tries } }: { invite: Schemas["ListedInvite"] }) {
  const withdrawing = useAction(
    () => api.DELETE("/api/share/invites/{invite_id}", { params: { path: { invite_id: id } } }),
    SHARE,
  );
  const withdraw = state === "open" && (
    <Button
      aria-label={`Withdraw invite ${id}`}
      disabled={withdrawing.isPending}
      onClick={() => withdrawing.run()}
    >
      Withdraw
    </Button>
  );
  return (
    <Entry actions={withdraw}>
      Invite <code>{id}</code>{" "}
      <Badge tone={state === "locked" ? "danger" : "neutral"}>{inWords(state)}</Badge>{" "}
      <Muted>
        {state === "open" && (
          <>
            Until <When at={expires_at} />.{" "}
          </>
        )}
        {wrong_tries > 0 && `Wrong passcodes: ${wrong_tries}.`}
      </Muted>
      <Problem error={withdrawing.error} />
    </Entry>
  );
}
