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
  if (invite.error) {
    return (
      <Lobby title="This link does not let you in">
        <Problem error={invite.error} />
      </Lobby>
    );
  }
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
