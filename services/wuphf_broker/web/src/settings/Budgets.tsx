import { Grid, Section } from "../ui/Layout";
import { BUDGET_NAMES, type Budget } from "../usage/spending";
import { ConfigForm, NumberSetting } from "./ConfigForm";

const HINTS: [Budget["share"], string][] = [
  [
    "daily",
    "For each day. Tokens count only for runs that come with no price. A budget of 0 stops the work.",
  ],
  ["background", "For each day’s extraction, briefs, lint and learning."],
  ["task", "A task that has spent this is blocked, until you resume it."],
];

/** Seven zeros are hard to count. */
function inMillions(typed: unknown): string | undefined {
  const millions = Number(typed) / 1e6;
  return millions >= 1 ? `${millions.toLocaleString()} million` : undefined;
}

export function Budgets() {
  return (
    <ConfigForm>
      {(draft) => (
        <>
          {HINTS.map(([share, hint]) => (
            <Section key={share} title={BUDGET_NAMES[share]} hint={hint}>
              <Grid>
                <NumberSetting draft={draft} name={`${share}_budget_usd`} label="Dollars" step="any" />
                <NumberSetting
                  draft={draft}
                  name={`${share}_budget_tokens`}
                  label="Unpriced tokens"
                  hint={inMillions(draft.values[`${share}_budget_tokens`])}
                />
              </Grid>
            </Section>
          ))}
          <Section title="Limits" hint="Empty a field to go back to its default.">
            <Grid>
              <NumberSetting
                draft={draft}
                name="max_concurrent_agents"
                label="Turns at once"
                min={1}
                hint="Among all agents."
              />
              <NumberSetting
                draft={draft}
                name="max_turns_without_progress"
                label="Turns without progress"
                min={1}
                hint="From one message of yours."
              />
              <NumberSetting
                draft={draft}
                name="turn_timeout"
                label="Seconds of silence"
                step="any"
                hint="Before a turn is ended."
              />
              <NumberSetting
                draft={draft}
                name="max_steps"
                label="Steps in a turn"
                min={1}
                hint="Each is a request to the model."
              />
              <NumberSetting
                draft={draft}
                name="max_task_steps"
                label="Steps in a task"
                min={1}
                hint="In one attempt at it."
              />
              <NumberSetting
                draft={draft}
                name="turn_context_tokens"
                label="Tokens of wiki passages"
                hint="Given with each turn; 0 for none."
              />
            </Grid>
          </Section>
        </>
      )}
    </ConfigForm>
  );
}
