import { type ComponentProps, useEffect } from "react";
import { useNavigate, useParams } from "react-router";
import { api, useRead } from "../api/client";
import type { Schemas } from "../api/types";
import { useAction } from "../api/useAction";
import { Lobby } from "../session/SignedOut";
import { enterAsGuest } from "../session/session";
import { Problem } from "../ui/Badge";
import { TextField } from "../ui/Field";
import { Form } from "../ui/Form";
import { Loading } from "../ui/Notice";

export function JoinScreen() {
  const params = { path: { token: useParams().token ?? "" } };
  const navigate = useNavigate();
  const invite = useRead("get", "/api/join/{token}", { params }, { retry: false });
  const joining = useAction((body: Schemas["Arrival"], headers) =>
    api.POST("/api/join/{token}", { params, body, headers }),
  );
  if (invite.error) return <DeadLink error={invite.error} />;
  if (!invite.data) return <Loading />;

  const { name, needs_passcode } = invite.data;
  return (
    <Lobby title={name ? `Welcome back, ${name}` : "You are invited to an office"}>
      <p>You can read and post in its channels, ask its agents, and edit its wiki.</p>
      <Form
        action={joining}
        submitLabel="Join"
        onSubmit={(entered) =>
          joining.run({ display_name: entered.text("name"), passcode: entered.text("passcode") }, () => {
            navigate("/", { replace: true });
            enterAsGuest();
          })
        }
      >
        {!name && (
          <TextField name="name" label="Your name" required maxLength={60} autoComplete="name" autoFocus />
        )}
        {needs_passcode && (
          <TextField
            name="passcode"
            label="Passcode"
            hint="Six digits, from whoever invited you"
            required
            inputMode="numeric"
          />
        )}
      </Form>
    </Lobby>
  );
}

/** People come back by the link that they were sent. If this browser has joined, it needs no invite. */
function DeadLink({ error }: ComponentProps<typeof Problem>) {
  const me = useRead("get", "/api/whoami", {}, { retry: false });
  const navigate = useNavigate();
  const hasJoined = me.isSuccess && me.data.role !== "owner";
  useEffect(() => {
    if (!hasJoined) return;
    navigate("/", { replace: true });
    enterAsGuest();
  }, [hasJoined, navigate]);
  if (me.isPending || hasJoined) return <Loading />;
  return (
    <Lobby title="This link does not let you in">
      <Problem error={error} />
    </Lobby>
  );
}
