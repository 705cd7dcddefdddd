import type { Action } from "../api/useAction";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { TextArea } from "./Field";
import { Form } from "./Form";

type Props = { title: string; label: string; action: Action<string>; isOptional?: boolean; tone?: "danger" };

/** A button for an action that goes with a few words. */
export function RemarkDialog({ title, label, action, isOptional, tone }: Props) {
  return (
    <Dialog title={title} trigger={<Button tone={tone}>{title}</Button>}>
      {(close) => (
        <Form
          action={action}
          submitLabel={title}
          onSubmit={(entered) => action.run(entered.text("remark"), close)}
        >
          <TextArea name="remark" label={label} required={!isOptional} />
        </Form>
      )}
    </Dialog>
  );
}
