import { Dialog as Base } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import { type ReactElement, type ReactNode, useState } from "react";
import type { Action } from "../api/useAction";
import { IconButton } from "./Button";
import styles from "./Dialog.module.css";
import { Form } from "./Form";

type DialogProps = {
  title: string;
  /** The button that opens it. */
  trigger: ReactElement;
  isWide?: boolean;
  /** Mounted only while it is open, so that it starts afresh each time. */
  children: (close: () => void) => ReactNode;
};

export function Dialog({ title, trigger, isWide, children }: DialogProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    // A stray click must not throw away what was typed.
    <Base.Root open={isOpen} onOpenChange={setOpen} disablePointerDismissal>
      <Base.Trigger render={trigger} />
      <Base.Portal>
        <Base.Backdrop className={styles.backdrop} />
        <Base.Popup className={styles.popup} data-wide={isWide}>
          <Base.Title className={styles.title}>{title}</Base.Title>
          {children(() => setOpen(false))}
          <span className={styles.close}>
            <Base.Close render={<IconButton icon={X} label="Close" />} />
          </span>
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

type ConfirmProps = {
  title: string;
  trigger: ReactElement;
  confirmLabel: string;
  action: Action<void>;
  onDone?: () => void;
  children: ReactNode;
};

/** Asks before an action that is hard to undo. */
export function Confirm({ title, trigger, confirmLabel, action, onDone, children }: ConfirmProps) {
  return (
    <Dialog title={title} trigger={trigger}>
      {(close) => (
        <Form
          action={action}
          submitLabel={confirmLabel}
          onSubmit={() =>
            action.run(undefined, () => {
              close();
              onDone?.();
            })
          }
        >
          <div>{children}</div>
        </Form>
      )}
    </Dialog>
  );
}
