import { Link, useParams, useSearchParams } from "react-router";
import { useRead } from "../api/client";
import { Thread } from "../chat/Thread";
import { MessageMarkdown } from "../markdown/MessageMarkdown";
import { Actor } from "../office/Actor";
import { channelUrl, taskUrl } from "../routes";
import { OnlyFor, useIs } from "../session/role";
import { Callout } from "../ui/Badge";
import { Breadcrumbs } from "../ui/Breadcrumbs";
import { compact, dollars, When } from "../ui/format";
import { Facts, Row, Section, Stack } from "../ui/Layout";
import { Awaiting } from "../ui/Notice";
import { Column, Screen } from "../ui/Screen";
import { Tabs } from "../ui/Tabs";
import { HandedIn } from "./HandedIn";
import { TaskActions } from "./TaskActions";
import { TaskStatus } from "./TaskStatus";
import { type Task, useTasks } from "./tasks";

export function TaskScreen() {
  const { id = "" } = useParams();
  const showsThread = useSearchParams()[0].get("view") === "thread";
  const read = useRead("get", "/api/tasks/{task_id}", { params: { path: { task_id: id } } });
  const task = read.data?.task;
  const tabs = [
    { label: "Overview", to: taskUrl(id), isCurrent: !showsThread },
    { label: "Thread", to: `${taskUrl(id)}?view=thread`, isCurrent: showsThread },
  ];
  return (
    <Screen
      title={task?.title ?? id}
      header={<Breadcrumbs trail={[["Tasks", taskUrl()]]} here={task?.title ?? id} />}
    >
      <Tabs label="Views of the task" tabs={tabs} />
      {!task && <Awaiting query={read} />}
      {task && showsThread && <Thread key={id} place={{ channel: task.channel, thread: task.thread_id }} />}
      {task && !showsThread && <Overview key={id} task={task} />}
    </Screen>
  );
}

function Overview({ task }: { task: Task }) {
  const tasks = useTasks().data ?? [];
  const spent = useRead("get", "/api/usage", {}, { enabled: useIs("owner") }).data?.tasks[task.id];
  return (
    <Column>
      <Stack gap="large">
        <Stack>
          <Row>
            <h1>{task.title}</h1>
            <TaskStatus task={task} />
          </Row>
          {task.details && <MessageMarkdown text={task.details} tagged={[]} />}
          {task.note && task.note !== task.result && <Callout>{task.note}</Callout>}
          <OnlyFor who="member">
            <TaskActions task={task} />
          </OnlyFor>
        </Stack>
        <Facts
          items={{
            Owner: task.owner && <Actor actor={task.owner} />,
            Reviewer: task.reviewer && <Actor actor={task.reviewer} />,
            "Opened by": <Actor actor={task.created_by} />,
            Opened: (
              <>
                <When at={task.created_at} />, in{" "}
                <Link to={channelUrl(task.channel, task.thread_id)}>#{task.channel}</Link>
              </>
            ),
            "Comes after": related(tasks.filter(({ id }) => task.depends_on.includes(id))),
            "Comes before": related(tasks.filter(({ depends_on }) => depends_on.includes(task.id))),
            Repository: task.repo,
            Branch: task.evidence && <code>{task.evidence.branch}</code>,
            Delivered: task.delivered && <MessageMarkdown text={task.delivered} tagged={[]} />,
            Spent:
              spent &&
              `${compact(spent.total_tokens)} tokens${spent.cost_usd ? `, ${dollars(spent.cost_usd)}` : ""}`,
          }}
        />
        {(task.result || task.evidence) && (
          <Section title="Handed in">
            <HandedIn task={task} />
          </Section>
        )}
      </Stack>
    </Column>
  );
}

function related(tasks: Task[]) {
  return (
    tasks.length > 0 && (
      <Stack gap="small">
        {tasks.map((task) => (
          <Row key={task.id}>
            <Link to={taskUrl(task.id)}>{task.title}</Link> <TaskStatus task={task} />
          </Row>
        ))}
      </Stack>
    )
  );
}
