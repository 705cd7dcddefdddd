import { Link } from "react-router";
import { useAction } from "../api/useAction";
import { MessageMarkdown } from "../markdown/MessageMarkdown";
import { Actor } from "../office/Actor";
import { channelUrl, skillUrl, taskUrl, threadUrl } from "../routes";
import { SkillProposal } from "../skills/SkillProposal";
import { HandedIn } from "../tasks/HandedIn";
import { TaskActions } from "../tasks/TaskActions";
import { Badge, Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { When } from "../ui/format";
import { Card, Muted, Row, Stack, Verbatim } from "../ui/Layout";
import { AnswerRequest } from "./AnswerRequest";
import { Contradiction } from "./Contradiction";
import styles from "./ItemCard.module.css";
import { INBOX_ROUTES, type Item } from "./items";
import { Promotion } from "./Promotion";

type ItemCardProps = { item: Item; isSelected?: boolean; select?: (isSelected: boolean) => void };

export function ItemCard({ item, isSelected, select }: ItemCardProps) {
  const isTrouble = "job" in item || "finding" in item || ("task" in item && item.task.status === "blocked");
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
            {select && (item.accept || item.decline) && (
              <input
                type="checkbox"
                aria-label="Select"
                checked={isSelected}
                onChange={({ target }) => select(target.checked)}
              />
            )}
          </Row>
          <Body item={item} />
        </Stack>
      </Card>
    </article>
  );
}

function Body({ item }: { item: Item }) {
  if ("request" in item) {
    const { channel, thread_id, question } = item.request;
    return (
      <>
        <MessageMarkdown text={question} tagged={[]} />
        <Muted>
          Asked in{" "}
          <Link to={thread_id ? threadUrl(channel, thread_id) : channelUrl(channel)}>#{channel}</Link>
        </Muted>
        <AnswerRequest request={item.request} />
      </>
    );
  }
  if ("task" in item) {
    return (
      <>
        <Heading title={item.title} to={taskUrl(item.task.id)} />
        {item.task.status === "review" ? <HandedIn task={item.task} /> : <p>{item.task.note}</p>}
        <TaskActions task={item.task} />
      </>
    );
  }
  if ("skill" in item) {
    return (
      <>
        <Heading title={item.title} to={skillUrl(item.skill.name)} />
        <SkillProposal name={item.skill.name} />
      </>
    );
  }
  if ("review" in item) return <Promotion review={item.review} />;
  if ("finding" in item) return <Contradiction finding={item.finding} />;
  return <FailedJob item={item} />;
}

function Heading({ title, to }: { title: string; to: string }) {
  return (
    <h2>
      <Link to={to}>{title}</Link>
    </h2>
  );
}

function FailedJob({ item }: { item: Extract<Item, { job: unknown }> }) {
  const settling = useAction(
    async (way: "accept" | "decline", headers) => item[way]?.(headers),
    INBOX_ROUTES,
  );
  return (
    <>
      <h2>
        {item.job.consumer}: {item.title}
      </h2>
      <Verbatim>{item.job.reason}</Verbatim>
      <Row>
        {item.accept && (
          <Button tone="primary" disabled={settling.isPending} onClick={() => settling.run("accept")}>
            Retry
          </Button>
        )}
        <Button tone="danger" disabled={settling.isPending} onClick={() => settling.run("decline")}>
          Drop
        </Button>
      </Row>
      <Problem error={settling.error} />
    </>
  );
}
