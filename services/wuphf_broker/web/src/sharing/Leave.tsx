import { LogOut } from "lucide-react";
import { api } from "../api/client";
import { useAction } from "../api/useAction";
import { forgetToken } from "../session/session";
import { IconButton } from "../ui/Button";
import { Confirm } from "../ui/Dialog";

export function Leave() {
  const leaving = useAction((_: void, headers) => api.POST("/api/leave", { headers }));
  return (
    <Confirm
      title="Leave this office?"
      trigger={<IconButton icon={LogOut} label="Leave this office" />}
      confirmLabel="Leave"
      action={leaving}
      onDone={() => forgetToken(null)}
    >
      To come back, you will need a new invite.
    </Confirm>
  );
}
