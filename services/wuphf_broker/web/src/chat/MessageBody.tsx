import { SquareKanban } from "lucide-react";
import { Link } from "react-router";
import { useRead } from "../api/client";
import type { Message } from "../api/types";
import { AnswerRequest } from "../inbox/AnswerRequest";
import { MessageMarkdown } from "../markdown/MessageMarkdown";
import { Actor } from "../office/Actor";
import { SYSTEM } from "../office/roster";
import { taskUrl } from "../routes";
import { TaskStatus } from "../tasks/TaskStatus";
import { type Task, useTasks } from "../tasks/tasks";
import { Muted } from "../ui/Layout";
import styles from "./MessageBody.module.css";
import { readNotice } from "./notices";

/** A message's text, with the means to act on what it is about. */
export function MessageBody({ message }: { message: Message }) {
  const { id, kind, from, content, tagged, reply_to } = message;
  const tasks = useTasks().data;
  const opened = kind === "task" && tasks?.find((task) => task.thread_id === id);
  if (opened) return <TaskLine task={opened} />;

  const notice = from === SYSTEM && kind !== "message" ? readNotice(content) : undefined;
  const requestId = notice?.requestId ?? (kind === "request" ? `request-${id}` : undefined);
  // A task's own thread starts with its line.
  const reported = tasks?.find((task) => task.id === notice?.taskId && task.thread_id !== reply_to);
  return (
    <>
      <MessageMarkdown text={notice?.text ?? content} tagged={tagged} />
      {reported && <TaskLine task={reported} />}
      {requestId && <PendingRequest id={requestId} />}
    </>
  );
}

function TaskLine({ task }: { task: Task }) {
  return (
    <Link to={taskUrl(task.id)} className={styles.task}>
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
