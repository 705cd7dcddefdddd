import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Action } from "../api/useAction";
import { IconButton } from "../ui/Button";
import { Confirm } from "../ui/Dialog";
import { Row, Stack } from "../ui/Layout";
import styles from "./Entry.module.css";

type EntryProps = { actions: ReactNode; details?: ReactNode; children: ReactNode };

/** One thing in a `List`, with what can be done to it beside it, and its details below. */
export function Entry({ actions, details, children }: EntryProps) {
  return (
    <li className={styles.entry}>
      <div>{children}</div>
      <Row>{actions}</Row>
      {details && <Stack>{details}</Stack>}
    </li>
  );
}

type RemovalProps = { of: string; action: Action<void>; children: ReactNode };

export function Removal({ of, action, children }: RemovalProps) {
  return (
    <Confirm
      title={`Remove ${of}?`}
      trigger={<IconButton icon={Trash2} label={`Remove ${of}`} />}
      confirmLabel="Remove"
      action={action}
    >
      {children}
    </Confirm>
  );
}
