import { OWNER } from "../office/roster";
import { Badge, type Tone } from "../ui/Badge";
import type { Task } from "./tasks";

type Look = [label: string, tone: Tone];

const STATUSES: Record<Task["status"], Look> = {
  open: ["Open", "neutral"],
  in_progress: ["In progress", "accent"],
  review: ["In review", "warning"],
  blocked: ["Blocked", "danger"],
  done: ["Done", "good"],
  canceled: ["Canceled", "neutral"],
};
const BLOCKS: Record<NonNullable<Task["blocked_by"]>, Look> = {
  dependencies: ["Waits for a task", "neutral"],
  request: ["Waits for your answer", "warning"],
  agent: ["Stuck", "danger"],
  person: ["On hold", "neutral"],
  limit: ["Stopped at a limit", "danger"],
  failure: ["Failed", "danger"],
};

export function TaskStatus({ task }: { task: Task }) {
  const [label, tone] =
    task.status === "blocked" && task.blocked_by ? BLOCKS[task.blocked_by] : STATUSES[task.status];
  return (
    <Badge tone={tone}>
      {task.status === "review" && task.reviewer === OWNER ? "For your review" : label}
    </Badge>
  );
}
