import type { ReactNode } from "react";
import { Problem } from "./Badge";
import { Button } from "./Button";
import { Row, Stack } from "./Layout";

/** What was entered, by each field's `name`. */
export class Entered {
  readonly #data: FormData;

  constructor(form: HTMLFormElement) {
    this.#data = new FormData(form);
  }

  text(name: string): string {
    return `${this.#data.get(name) ?? ""}`.trim();
  }

  all(name: string): string[] {
    return this.#data.getAll(name).map(String);
  }

  has(name: string): boolean {
    return this.#data.has(name);
  }
}

type FormProps = {
  /** The state of the action that submitting runs. */
  action: { isPending: boolean; error: { message: string } | null };
  submitLabel: string;
  onSubmit: (entered: Entered, form: HTMLFormElement) => void;
  /** More buttons, before the one that submits. */
  beside?: ReactNode;
  children?: ReactNode;
};

export function Form({ action, submitLabel, onSubmit, beside, children }: FormProps) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        // React lets an event from a dialog's portal rise to a form around its trigger.
        event.stopPropagation();
        if (!action.isPending) onSubmit(new Entered(event.currentTarget), event.currentTarget);
      }}
    >
      <Stack>
        {children}
        <Problem error={action.error} />
        <Row justify="end">
          {beside}
          <Button type="submit" tone="primary" aria-disabled={action.isPending}>
            {action.isPending ? "Working…" : submitLabel}
          </Button>
        </Row>
      </Stack>
    </form>
  );
}
