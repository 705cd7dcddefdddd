import { SquareKanban } from "lucide-react";
import { Link } from "react-router";
import { useRead } from "../api/client";
import type { Message } from "../api/types";
import { ActionLink } from "../inbox/ActionLink";
import { AnswerRequest } from "../inbox/AnswerRequest";
import { MessageMarkdown } from "../markdown/MessageMarkdown";
import { Actor } from "../office/Actor";
import { SYSTEM } from "../office/roster";
import { taskUrl } from "../routes";
import { useIs } from "../session/role";
import { TaskStatus } from "../tasks/TaskStatus";
import { type Task, useTasks } from "../tasks/tasks";
import { Muted } from "../ui/Layout";
import styles from "./MessageBody.module.css";
import { readNotice } from "./notices";

/** A message's text, with the means to act on what it is about. */
export function MessageBody({ message }: { message: Message }) {
  if (message.kind === "task") return <AboutTask message={message} />;
  if (message.kind === "request") return <AboutRequest message={message} />;
  return <MessageMarkdown text={message.content} tagged={message.tagged} />;
}

function AboutTask({ message: { id, from, content, tagged, reply_to } }: { message: Message }) {
  const tasks = useTasks().data;
  const opened = tasks?.find((task) => task.thread_id === id);
  if (opened) return <TaskLine task={opened} />;

  const notice = from === SYSTEM ? readNotice(content) : undefined;
  // A task's own thread starts with its line.
  const reported = tasks?.find((task) => task.id === notice?.taskId && task.thread_id !== reply_to);
  return (
    <>
      <MessageMarkdown text={notice?.text ?? content} tagged={tagged} />
      {reported && <TaskLine task={reported} />}
    </>
  );
}

/** The form stands in place of the question: in the agent's message, and in the notice that repeats it outside a thread. */
function AboutRequest({ message: { id, from, content, tagged } }: { message: Message }) {
  const notice = from === SYSTEM ? readNotice(content) : undefined;
  const pending = useRead("get", "/api/requests").data?.pending;
  const request = pending?.find((each) =>
    notice ? each.id === notice.requestId && each.thread_id : each.id === `request-${id}`,
  );
  const mayAnswer = useIs("member");
  if (!request || !mayAnswer) {
    return (
      <>
        <MessageMarkdown text={notice?.text ?? content} tagged={tagged} />
        <ActionLink id={notice ? notice.actionId : `action-${id}`} />
      </>
    );
  }
  return (
    <>
      {notice && <MessageMarkdown text={notice.text.replace(/\n.*/s, "")} tagged={tagged} />}
      <div className={styles.request}>
        <AnswerRequest request={request} />
      </div>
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
