import { TextArea, TextField } from "../../ui/Field";
import { type Entered, Form } from "../../ui/Form";
import { insertBlock } from "../commands";
import { AT_ONCE, type InsertProps } from "./insert";
import { decisionBlock } from "./markup";

export function DecisionInsert({ onInsert }: InsertProps) {
  function insert(entered: Entered) {
    const block = decisionBlock({
      title: entered.text("title"),
      date: entered.text("date"),
      rationale: entered.text("rationale"),
      alternatives: entered.text("alternatives"),
    });
    onInsert(insertBlock(block));
  }
  return (
    <Form action={AT_ONCE} submitLabel="Insert" onSubmit={insert}>
      <TextField label="What was decided" name="title" required pattern=".*\S.*" />
      <TextField label="Date" name="date" type="date" required defaultValue={today()} />
      <TextArea label="Why" name="rationale" minRows={2} />
      <TextField label="Instead of" name="alternatives" hint="What else was considered" />
    </Form>
  );
}

/** By the person's own clock, not UTC. */
function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
