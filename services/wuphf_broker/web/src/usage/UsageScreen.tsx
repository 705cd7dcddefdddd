import { ChartColumn, CirclePause, CirclePlay } from "lucide-react";
import { Link } from "react-router";
import { useRead } from "../api/client";
import type { Schemas } from "../api/types";
import { Actor } from "../office/Actor";
import { useOfficePause } from "../office/pause";
import { agentUrl, settingsUrl, taskUrl } from "../routes";
import { useConfig } from "../settings/config";
import { useTasks } from "../tasks/tasks";
import { Callout, Problem } from "../ui/Badge";
import { Button, ButtonLink } from "../ui/Button";
import { inWords } from "../ui/format";
import { Grid, Muted, Section, Stack } from "../ui/Layout";
import { Awaiting, Notice } from "../ui/Notice";
import { Column, Screen } from "../ui/Screen";
import { History } from "./History";
import { todayIn } from "./spending";
import { BudgetCard, CacheCard } from "./TodayCards";
import { TotalsTable } from "./TotalsTable";

type Report = Schemas["UsageReport"];

export function UsageScreen() {
  // No event tells of what a background job spends, or of midnight.
  const usage = useRead("get", "/api/usage", {}, { staleTime: 0 });
  const config = useConfig();
  const { isPaused, toggle, error } = useOfficePause();
  const pause = (
    <Button onClick={toggle}>
      {isPaused ? <CirclePlay size={15} /> : <CirclePause size={15} />}{" "}
      {isPaused ? "Resume all" : "Pause all"}
    </Button>
  );
  return (
    <Screen title="Usage" icon={ChartColumn} actions={pause}>
      <Column isWide>
        <Stack gap="large">
          <Problem error={error ?? (usage.data && usage.error)} />
          {isPaused && (
            <Callout tone="warning" icon={CirclePause}>
              The office is paused. Turns under way finish, and what is asked meanwhile is kept.
            </Callout>
          )}
          {usage.data && config.data ? (
            <Spending report={usage.data} timeZone={`${config.data.time_zone}`} />
          ) : (
            <Awaiting query={usage.data ? config : usage} />
          )}
        </Stack>
      </Column>
    </Screen>
  );
}

function Spending({ report, timeZone }: { report: Report; timeZone: string }) {
  return (
    <>
      <Section
        title="Today"
        hint={`Budgets start afresh at midnight, ${timeZone} time.`}
        action={<ButtonLink to={settingsUrl("budgets")}>Change budgets</ButtonLink>}
      >
        <Grid>
          {report.budgets.map((budget) => (
            <BudgetCard key={budget.share} budget={budget} />
          ))}
          <CacheCard today={report.today} total={report.total} />
        </Grid>
        {report.days.some(({ spent }) => spent.tokens) && (
          <Muted>
            Some runs came with no price, as those of a local model or of Codex do. They are in no dollar
            figure here, and count against the budget as unpriced tokens. A token read from the cache counts
            as a tenth.
          </Muted>
        )}
      </Section>
      {report.total.requests ? (
        <>
          <History report={report} today={todayIn(timeZone)} />
          <Breakdown report={report} />
        </>
      ) : (
        <Notice icon={ChartColumn} title="Nothing has been spent yet">
          <p>An idle office calls no model. Write to an agent, and what its turn costs will show here.</p>
        </Notice>
      )}
    </>
  );
}

function Breakdown({ report }: { report: Report }) {
  const tasks = useTasks().data;
  return (
    <>
      <TotalsTable
        of="Agent"
        counting="Turns"
        totals={report.agents}
        name={(slug) => (
          <Link to={agentUrl(slug)}>
            <Actor actor={slug} />
          </Link>
        )}
      />
      <TotalsTable of="Job" counting="Questions" totals={report.jobs} name={inWords} />
      <TotalsTable
        of="Task"
        counting="Turns"
        totals={report.tasks}
        name={(id) => <Link to={taskUrl(id)}>{tasks?.find((task) => task.id === id)?.title ?? id}</Link>}
      />
    </>
  );
}
