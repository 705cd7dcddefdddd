import { SquareKanban } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useRead } from "../api/client";
import type { Message } from "../api/types";
import { AnswerRequest } from "../inbox/AnswerRequest";
import { MessageMarkdown } from "../markdown/MessageMarkdown";
import { Actor } from "../office/Actor";
import { SYSTEM } from "../office/roster";
import { taskUrl } from "../routes";
import { TaskStatus } from "../tasks/TaskStatus";
import { useTasks } from "../tasks/tasks";
import { Muted } from "../ui/Layout";
import styles from "./MessageBody.module.css";

// Only the notice's own first line counts: below it, the office quotes what others wrote.
const ASKS_FOR_ANSWER = /^.*`\/answer (request-\d+)/;
const ABOUT_TASK = /^task-\d+/;

/** A message's text, with the means to act on what it is about. */
export function MessageBody({ message: { id, kind, from, content, tagged } }: { message: Message }) {
  const text = <MessageMarkdown text={content} tagged={tagged} />;
  const notice = from === SYSTEM ? content : "";
  const requestId = kind === "request" ? `request-${id}` : ASKS_FOR_ANSWER.exec(notice)?.[1];
  const taskId = ABOUT_TASK.exec(notice)?.[0];
  if (kind === "task") return <TaskLine id={`task-${id}`}>{text}</TaskLine>;
  return (
    <>
      {text}
      {taskId && <TaskLine id={taskId} />}
      {requestId && <PendingRequest id={requestId} />}
    </>
  );
}

/** The children stand in for a task that is not known. */
function TaskLine({ id, children }: { id: string; children?: ReactNode }) {
  const task = useTasks().data?.find((each) => each.id === id);
  if (!task) return children;
  return (
    <Link to={taskUrl(id)} className={styles.task}>
      <SquareKanban size={15} /> <strong>{task.title}</strong>
      <Muted>{task.owner && <Actor actor={task.owner} />}</Muted> <TaskStatus task={task} />
    </Link>
  );
}

function PendingRequest({ id }: { id: string }) {
  const request = useRead("get", "/api/requests").data?.pending.find((each) => each.id === id);
  return (
    request && (
      <div className={styles.request}>
        <AnswerRequest request={request} />
      </div>
    )
  );
}
