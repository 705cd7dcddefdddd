import { GitBranch, Link2, Plus, SquareKanban } from "lucide-react";
import { Link } from "react-router";
import { Actor } from "../office/Actor";
import { taskUrl } from "../routes";
import { OnlyFor } from "../session/role";
import { Button } from "../ui/Button";
import { Muted, Row } from "../ui/Layout";
import { Awaiting, Notice } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import styles from "./BoardScreen.module.css";
import { NewTaskDialog } from "./NewTaskDialog";
import { TaskStatus } from "./TaskStatus";
import { changeCount, isOver, type Task, useTasks } from "./tasks";

const SHOWN_FINISHED = 30;

const LANES: [title: string, holds: (task: Task) => boolean][] = [
  ["Waiting", ({ status }) => status === "open" || status === "blocked"],
  ["In progress", ({ status }) => status === "in_progress"],
  ["In review", ({ status }) => status === "review"],
  ["Finished", isOver],
];

export function BoardScreen() {
  const read = useTasks();
  const add = (
    <NewTaskDialog
      trigger={
        <Button tone="primary">
          <Plus size={15} /> New task
        </Button>
      }
    />
  );
  return (
    <Screen title="Tasks" icon={SquareKanban} actions={<OnlyFor who="member">{add}</OnlyFor>}>
      {!read.data && <Awaiting query={read} />}
      {read.data?.length === 0 && (
        <Notice icon={SquareKanban} title="No tasks yet">
          <p>
            <Link to="/">Post a goal in a channel</Link>, and the lead splits it. Or open a task yourself.
          </p>
        </Notice>
      )}
      {Boolean(read.data?.length) && <Board tasks={read.data ?? []} />}
    </Screen>
  );
}

function Board({ tasks }: { tasks: Task[] }) {
  const latestFirst = (a: Task, b: Task) => (b.completed_at ?? "").localeCompare(a.completed_at ?? "");
  return (
    <div className={styles.board}>
      {LANES.map(([title, holds]) => {
        const own = tasks.filter(holds).sort(latestFirst);
        return (
          <section key={title} aria-label={title}>
            <h2>
              {title} <Muted>{own.length}</Muted>
            </h2>
            {(holds === isOver ? own.slice(0, SHOWN_FINISHED) : own).map((task) => (
              <TaskCard
                key={task.id}
                task={task}
                awaited={tasks.filter(({ id }) => task.waiting_on.includes(id))}
              />
            ))}
          </section>
        );
      })}
    </div>
  );
}

function TaskCard({ task, awaited }: { task: Task; awaited: Task[] }) {
  return (
    <Link to={taskUrl(task.id)} className={styles.card}>
      <strong>{task.title}</strong>
      {awaited.map(({ id, title }) => (
        <small key={id}>
          <Link2 size={13} /> After “{title}”
        </small>
      ))}
      {task.repo && (
        <small>
          <GitBranch size={13} /> {changeCount(task) || task.repo}
        </small>
      )}
      <Row justify="between">
        <Muted>{task.owner ? <Actor actor={task.owner} /> : "No owner"}</Muted>
        <TaskStatus task={task} />
      </Row>
    </Link>
  );
}
