import { api } from "../api/client";
import { type Once, useAction } from "../api/useAction";
import { useRoster } from "../office/roster";
import { Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Confirm, Dialog } from "../ui/Dialog";
import { SelectField } from "../ui/Field";
import { Form } from "../ui/Form";
import { Row } from "../ui/Layout";
import { RemarkDialog } from "../ui/RemarkDialog";
import { changeTask, isOver, type Task, type TaskChange } from "./tasks";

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
  const delivering = useAction(
    (route: "/api/tasks/{task_id}/merge" | "/api/tasks/{task_id}/pull-request", headers) =>
      api.POST(route, { params: { path: { task_id: id } }, headers }),
    TASKS,
  );
  const canDeliver = status === "done" && task.evidence && !task.delivered;
  const canResume =
    status === "blocked" && task.blocked_by !== "dependencies" && task.blocked_by !== "request";
  return (
    <>
      <Row>
        {status === "review" && (
          <Button
            tone="primary"
            disabled={moving.isPending}
            onClick={() => moving.run({ action: "approve" })}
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
            <Button
              tone="primary"
              disabled={delivering.isPending}
              onClick={() => delivering.run("/api/tasks/{task_id}/merge")}
            >
              Merge
            </Button>
            <Button
              disabled={delivering.isPending}
              onClick={() => delivering.run("/api/tasks/{task_id}/pull-request")}
            >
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
      <Problem error={moving.error ?? delivering.error} />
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
