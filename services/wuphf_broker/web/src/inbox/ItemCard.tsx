import type { ReactNode } from "react";
import { Link } from "react-router";
import { useAction } from "../api/useAction";
import { Actor } from "../office/Actor";
import { channelUrl, skillUrl, taskUrl, threadUrl } from "../routes";
import { useIs } from "../session/role";
import { SkillProposal } from "../skills/SkillProposal";
import { HandedIn } from "../tasks/HandedIn";
import { TaskActions } from "../tasks/TaskActions";
import type { Task } from "../tasks/tasks";
import { Badge, Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Confirm } from "../ui/Dialog";
import { When } from "../ui/format";
import { Card, Muted, Row, Stack, Verbatim } from "../ui/Layout";
import { ActionCard } from "./ActionCard";
import { AnswerRequest } from "./AnswerRequest";
import { Contradiction } from "./Contradiction";
import styles from "./ItemCard.module.css";
import { INBOX_ROUTES, type Item } from "./items";
import { Promotion } from "./Promotion";

type ItemCardProps = { item: Item /** Stands in its top corner. */; control?: ReactNode };

export function ItemCard({ item, control }: ItemCardProps) {
  const isTrouble =
    "job" in item ||
    ("action" in item && item.action.status === "unknown") ||
    "finding" in item ||
    ("task" in item && item.task.status === "blocked");
  return (
    <article aria-label={`${item.label}: ${item.title}`} className={styles.item}>
      <Card>
        <Stack>
          <Row justify="between">
            <Row>
              <Badge tone={isTrouble ? "danger" : "accent"}>{item.label}</Badge>
              <Muted>{item.by && <Actor actor={item.by} />}</Muted>
              <Muted>{item.since && <When at={item.since} />}</Muted>
            </Row>
            {control}
          </Row>
          <Body item={item} />
        </Stack>
      </Card>
    </article>
  );
}

function Body({ item }: { item: Item }) {
  const isOwner = useIs("owner");
  if ("request" in item) {
    const { channel, thread_id } = item.request;
    return (
      <>
        <Muted>
          Asked in{" "}
          <Link to={thread_id ? threadUrl(channel, thread_id) : channelUrl(channel)}>#{channel}</Link>
        </Muted>
        <AnswerRequest request={item.request} />
      </>
    );
  }
  if ("action" in item) return <ActionCard action={item.action} />;
  if ("task" in item) {
    return (
      <>
        <Heading title={item.title} to={taskUrl(item.task.id)} />
        {item.task.status === "review" ? <HandedIn task={item.task} /> : <Blocked task={item.task} />}
        <TaskActions task={item.task} />
      </>
    );
  }
  if ("skill" in item) {
    return (
      <>
        {isOwner ? <Heading title={item.title} to={skillUrl(item.skill.name)} /> : <h2>{item.title}</h2>}
        <SkillProposal name={item.skill.name} />
      </>
    );
  }
  if ("review" in item) return <Promotion review={item.review} />;
  if ("finding" in item) return <Contradiction finding={item.finding} />;
  return <FailedJob item={item} />;
}

/** To resume a guest's task is to agree to its every word, which markdown could hide. */
function Blocked({ task }: { task: Task }) {
  return (
    <>
      <p>{task.note}</p>
      {task.trust === "outsider" && task.details && <Verbatim>{task.details}</Verbatim>}
      {task.repo && <Muted>In the repository {task.repo}</Muted>}
    </>
  );
}

function Heading({ title, to }: { title: string; to: string }) {
  return (
    <h2>
      <Link to={to}>{title}</Link>
    </h2>
  );
}

function FailedJob({ item }: { item: Extract<Item, { job: unknown }> }) {
  const retrying = useAction(async (_: void, headers) => item.accept?.(headers), INBOX_ROUTES);
  const dropping = useAction(async (_: void, headers) => item.decline?.(headers), INBOX_ROUTES);
  return (
    <>
      <h2>
        {item.job.consumer}: {item.title}
      </h2>
      <Verbatim>{item.job.reason}</Verbatim>
      <Row>
        {item.accept && (
          <Button tone="primary" disabled={retrying.isPending} onClick={() => retrying.run()}>
            Retry
          </Button>
        )}
        <Confirm
          title="Drop this job?"
          trigger={<Button tone="danger">Drop</Button>}
          confirmLabel="Drop"
          action={dropping}
        >
          It will not be tried again.
        </Confirm>
      </Row>
      <Problem error={retrying.error} />
    </>
  );
}
