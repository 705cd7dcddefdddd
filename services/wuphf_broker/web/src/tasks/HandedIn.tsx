import { CircleCheck, CircleX, GitBranch } from "lucide-react";
import { MessageMarkdown } from "../markdown/MessageMarkdown";
import { Badge, Problem } from "../ui/Badge";
import { Diff } from "../ui/Diff";
import { Disclosure, Muted, Row, Stack, Verbatim } from "../ui/Layout";
import { changeCount, type Task, useChanges } from "./tasks";

/** A task's result, with its tests and its diff. */
export function HandedIn({ task }: { task: Task }) {
  const { evidence } = task;
  const hasPassed = evidence?.tests?.status === 0;
  return (
    <Stack>
      {task.result && <MessageMarkdown text={task.result} tagged={[]} />}
      {evidence && (
        <Row>
          {evidence.tests ? (
            <Badge tone={hasPassed ? "good" : "danger"} icon={hasPassed ? CircleCheck : CircleX}>
              {hasPassed ? "Tests passed" : "Tests failed"}
            </Badge>
          ) : (
            <Badge tone="warning">Not tested</Badge>
          )}
          <Badge icon={GitBranch}>{evidence.commit.slice(0, 7)}</Badge>
          <Muted>{changeCount(task)}</Muted>
        </Row>
      )}
      {evidence?.tests && (
        <Disclosure label={<code>{evidence.tests.command}</code>} open={!hasPassed}>
          <Verbatim>{evidence.tests.output || "It printed nothing."}</Verbatim>
        </Disclosure>
      )}
      {evidence && <Changes task={task} />}
    </Stack>
  );
}

function Changes({ task }: { task: Task }) {
  const { data, error } = useChanges(task);
  return (
    <>
      <Problem error={error} />
      {data?.diff && <Diff text={data.diff} />}
      {data?.is_cut_short && <Muted>The diff is cut short. The branch has all of it.</Muted>}
    </>
  );
}
