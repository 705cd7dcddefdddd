import type { ReactElement } from "react";
import { useRead } from "../api/client";
import { useAction } from "../api/useAction";
import { dmAgent, useRoster } from "../office/roster";
import { useIs } from "../session/role";
import { Dialog } from "../ui/Dialog";
import { CheckField, SelectField, TextArea, TextField } from "../ui/Field";
import { Form } from "../ui/Form";
import { Disclosure, Grid } from "../ui/Layout";
import { changeTask, isOver, useTasks } from "./tasks";

export function NewTaskDialog({ trigger }: { trigger: ReactElement }) {
  return (
    <Dialog title="New task" trigger={trigger}>
      {(close) => <NewTaskForm close={close} />}
    </Dialog>
  );
}

function NewTaskForm({ close }: { close: () => void }) {
  const { members = [], channels = [] } = useRoster().data ?? {};
  const repos = useRead("get", "/api/repos", {}, { enabled: useIs("owner") }).data?.repos ?? [];
  const unfinished = useTasks().data?.filter((task) => !isOver(task)) ?? [];
  const opening = useAction(changeTask, ["/api/tasks"]);
  return (
    <Form
      action={opening}
      submitLabel="Open the task"
      onSubmit={(entered) =>
        opening.run(
          {
            title: entered.text("title"),
            details: entered.text("details"),
            channel: entered.text("channel"),
            owner: entered.text("owner") || null,
            repo: entered.text("repo") || null,
            depends_on: entered.all("after"),
            needs_review: entered.has("review"),
          },
          close,
        )
      }
    >
      <TextField name="title" label="Title" required />
      <TextArea name="details" label="Details" />
      <Grid>
        <SelectField
          name="owner"
          label="Owner"
          options={[["", "The lead decides"], ...members.map(({ slug, name }) => [slug, name] as const)]}
        />
        <SelectField
          name="channel"
          label="Channel"
          options={channels.filter((each) => !dmAgent(each)).map(({ slug, name }) => [slug, `#${name}`])}
        />
      </Grid>
      {repos.length > 0 && (
        <SelectField
          name="repo"
          label="Repository"
          options={[["", "None"], ...repos.map(({ name }) => [name, name] as const)]}
        />
      )}
      {unfinished.length > 0 && (
        <Disclosure label="Start only after…">
          {unfinished.map(({ id, title }) => (
            <CheckField key={id} name="after" value={id} label={title} />
          ))}
        </Disclosure>
      )}
      <CheckField name="review" label="Have the result reviewed" />
    </Form>
  );
}
