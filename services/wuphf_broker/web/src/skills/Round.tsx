import type { Schemas } from "../api/types";
import type { Action } from "../api/useAction";
import { Callout, Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Row, Stack } from "../ui/Layout";

/** Starts a round of background work, and says what came of it. */
export function Round({ label, action }: { label: string; action: Action<void, Schemas["RoundReport"]> }) {
  const report = action.result;
  const lines = report ? [report.waiting_for, ...report.results, ...report.problems].filter(Boolean) : [];
  return (
    <Stack aria-live="polite">
      <Row>
        <Button disabled={action.isPending} onClick={() => action.run()}>
          {action.isPending ? "Working…" : label}
        </Button>
      </Row>
      {report && (
        <Callout>
          {lines.length ? [...new Set(lines)].map((line) => <p key={line}>{line}</p>) : "Nothing new."}
        </Callout>
      )}
      <Problem error={action.error} />
    </Stack>
  );
}
