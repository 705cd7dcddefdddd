import { useState } from "react";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { useAction } from "../api/useAction";
import { Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { TextField } from "../ui/Field";
import { Form } from "../ui/Form";
import { Row, Stack } from "../ui/Layout";
import styles from "./AnswerRequest.module.css";

export function AnswerRequest({ request }: { request: Schemas["Request"] }) {
  const { id, kind, options } = request;
  const [words, setWords] = useState("");
  const answering = useAction(
    (choice: string | null, headers) =>
      api.POST("/api/requests/answer", { body: { id, choice_id: choice, custom_text: words }, headers }),
    ["/api/requests"],
  );
  const dismissing = useAction(
    (_: void, headers) => api.POST("/api/requests", { body: { action: "cancel", id }, headers }),
    ["/api/requests"],
  );
  const typed = {
    value: words,
    onChange: (event: { target: { value: string } }) => setWords(event.target.value),
  };
  // Not as markdown, which could hide words from the one who agrees to them.
  const question = <p className={styles.question}>{request.question}</p>;
  const dismiss = (
    <Button tone="quiet" onClick={() => dismissing.run()}>
      Dismiss
    </Button>
  );
  const choices = options.map((option, rank) => (
    <Button
      key={option.id}
      tone={kind === "approval" && !rank ? "primary" : undefined}
      disabled={answering.isPending}
      onClick={() => answering.run(option.id)}
    >
      {option.label}
    </Button>
  ));

  if (kind === "approval") {
    return (
      <Stack>
        {question}
        <TextField label="A remark, if any" {...typed} />
        <Row>
          {choices} {dismiss}
        </Row>
        <Problem error={answering.error ?? dismissing.error} />
      </Stack>
    );
  }
  return (
    <Form action={answering} submitLabel="Answer" beside={dismiss} onSubmit={() => answering.run(null)}>
      {question}
      {choices.length > 0 && <Row>{choices}</Row>}
      {kind === "secret" ? (
        <TextField
          type="password"
          label={request.secret_name ?? "Secret"}
          hint="It is stored encrypted, and no model is shown it."
          required
          {...typed}
        />
      ) : (
        <TextField label={choices.length ? "Or in your own words" : "Your answer"} required {...typed} />
      )}
      <Problem error={dismissing.error} />
    </Form>
  );
}
