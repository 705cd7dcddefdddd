import { api } from "../api/client";
import { type Once, useAction } from "../api/useAction";
import { useRoster } from "../office/roster";
import { useIs } from "../session/role";
import { Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Confirm, Dialog } from "../ui/Dialog";
import { SelectField } from "../ui/Field";
import { Form } from "../ui/Form";
import { Row } from "../ui/Layout";
import { RemarkDialog } from "../ui/RemarkDialog";
import { changeTask, isOver, type Task, type TaskChange, useChanges } from "./tasks";

const TASKS = ["/api/tasks"] as const;

/** What the owner can do with a task as it stands. */
export function TaskActions({ task }: { task: Task }) {
  const { id, status } = task;
  const change = (fields: TaskChange, headers: Once) => changeTask({ id, ...fields }, headers);
  const moving = useAction(change, TASKS);
  const sendingBack = useAction(
    (note: string, headers) => change({ action: "request_changes", note }, headers),
    TASKS,
  );
  const canceling = useAction((_: void, headers) => change({ action: "cancel" }, headers), TASKS);
  const params = { path: { task_id: id } };
  const merging = useAction(
    (_: void, headers) => api.POST("/api/tasks/{task_id}/merge", { params, headers }),
    TASKS,
  );
  const offering = useAction(
    (_: void, headers) => api.POST("/api/tasks/{task_id}/pull-request", { params, headers }),
    TASKS,
  );
  const lacksDiff = !useChanges(task).data && Boolean(task.evidence);
  const canDeliver = useIs("owner") && status === "done" && task.evidence && !task.delivered;
  const canResume =
    status === "blocked" && task.blocked_by !== "dependencies" && task.blocked_by !== "request";
  return (
    <>
      <Row>
        {status === "review" && (
          <Button
            tone="primary"
            disabled={moving.isPending || lacksDiff}
            onClick={() => moving.run({ action: "approve", expected_round: task.round })}
          >
            Approve
          </Button>
        )}
        {canResume && (
          <Button tone="primary" disabled={moving.isPending} onClick={() => moving.run({ action: "resume" })}>
            Resume
          </Button>
        )}
        {canDeliver && (
          <>
            <Confirm
              title="Merge this task?"
              trigger={<Button tone="primary">Merge</Button>}
              confirmLabel="Merge"
              action={merging}
            >
              Its commits go into the base branch of {task.repo}.
            </Confirm>
            <Button disabled={offering.isPending} onClick={() => offering.run()}>
              Open a pull request
            </Button>
          </>
        )}
        {(status === "review" || canDeliver) && (
          <RemarkDialog title="Request changes" label="What should change" action={sendingBack} />
        )}
        {!isOver(task) && (
          <>
            <Dialog title="Assign the task" trigger={<Button>Assign</Button>}>
              {(close) => <AssignForm task={task} close={close} />}
            </Dialog>
            <Confirm
              title="Cancel this task?"
              trigger={<Button tone="danger">Cancel task</Button>}
              confirmLabel="Cancel task"
              action={canceling}
            >
              Work on “{task.title}” stops, and cannot be resumed.
            </Confirm>
          </>
        )}
      </Row>
      <Problem error={moving.error ?? offering.error} />
    </>
  );
}

function AssignForm({ task, close }: { task: Task; close: () => void }) {
  const members = useRoster().data?.members ?? [];
  const assigning = useAction(changeTask, TASKS);
  return (
    <Form
      action={assigning}
      submitLabel="Assign"
      onSubmit={(entered) =>
        assigning.run({ id: task.id, action: "assign", owner: entered.text("owner") }, close)
      }
    >
      <SelectField
        name="owner"
        label="Owner"
        defaultValue={task.owner ?? undefined}
        options={members.map(({ slug, name }) => [slug, name])}
      />
    </Form>
  );
}
