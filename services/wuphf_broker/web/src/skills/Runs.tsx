import { Link } from "react-router";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { useAction } from "../api/useAction";
import { Actor } from "../office/Actor";
import { taskUrl } from "../routes";
import { Badge, Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { inWords, When } from "../ui/format";
import { List, Muted, Row, Section, Stack } from "../ui/Layout";
import type { SkillDetail } from "./skills";

type Run = Schemas["Run"];

const TONES = { success: "good", partial: "warning", aborted: "danger" } as const;

export function Lessons({ detail: { skill, runs } }: { detail: SkillDetail }) {
  const asking = useAction(
    (_: void, headers) => api.POST("/api/playbook/synthesize", { body: { slug: skill.name }, headers }),
    ["/api/skills"],
  );
  const ask = runs.length > 0 && (
    <Button disabled={asking.isPending} onClick={() => asking.run()}>
      {skill.lessons_wanted_at && asking.isSuccess ? "Asked" : "Draw lessons now"}
    </Button>
  );
  return (
    <Section
      title="What we’ve learned"
      hint={!skill.lessons.length && "Lessons are drawn after a few runs."}
      action={ask}
    >
      <Problem error={asking.error} />
      <List>
        {skill.lessons.map(({ text, runs: cited }) => (
          <li key={text}>
            <Stack gap="small">
              <p>{text}</p>
              {runs
                .filter(({ id }) => cited.includes(id))
                .map(({ id, summary, created_at }) => (
                  <Muted key={id}>
                    <q>{summary}</q> <When at={created_at} />
                  </Muted>
                ))}
            </Stack>
          </li>
        ))}
      </List>
    </Section>
  );
}

export function Runs({ runs }: { runs: Run[] }) {
  return (
    <Section
      title="Runs"
      hint={!runs.length && "None yet. An agent records how it went each time that it uses this."}
    >
      <List>
        {runs
          .toSorted((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at))
          .map((run) => (
            <li key={run.id}>
              <Stack gap="small">
                <Row>
                  <Badge tone={TONES[run.outcome]}>{inWords(run.outcome)}</Badge>
                  <Muted>
                    <Actor actor={run.recorded_by} /> · <When at={run.created_at} />{" "}
                    {run.task_id && <Link to={taskUrl(run.task_id)}>{run.task_id}</Link>}
                  </Muted>
                </Row>
                <p>{run.summary}</p>
                {run.notes && <Muted>{run.notes}</Muted>}
              </Stack>
            </li>
          ))}
      </List>
    </Section>
  );
}
