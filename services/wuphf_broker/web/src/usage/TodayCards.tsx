import type { ReactNode } from "react";
import { Badge } from "../ui/Badge";
import { compact, dollars } from "../ui/format";
import { Card, Muted, Row, Stack } from "../ui/Layout";
import { BUDGET_NAMES, type Budget, cacheShare, percent, shareUsed, type Totals, tokensIn } from "./spending";
import styles from "./Usage.module.css";

const NEARLY_USED = 0.8;

export function BudgetCard({ budget }: { budget: Budget }) {
  const { share, spent, limit } = budget;
  const used = shareUsed(budget);
  const tone = used >= 1 ? "danger" : used >= NEARLY_USED ? "warning" : "neutral";
  const priced = [dollars(spent.usd), `of ${dollars(limit.usd)}`] as const;
  const unpriced = [compact(spent.tokens), `of ${compact(limit.tokens)} unpriced tokens`] as const;
  const [figure, unit] = spent.tokens && !spent.usd ? unpriced : priced;
  return (
    <Gauge
      title={BUDGET_NAMES[share]}
      badge={<Badge tone={tone}>{used >= 1 ? "Used up" : percent(used)}</Badge>}
      {...{ figure, unit, tone }}
      share={used}
    >
      {spent.usd > 0 && spent.tokens > 0 && <Muted>and {unpriced.join(" ")}</Muted>}
      {used >= 1 && (
        <Muted>
          {limit.usd && limit.tokens
            ? "This work waits until midnight, or until you raise the budget."
            : "A budget of 0 stops this work. It waits until you raise it."}
        </Muted>
      )}
    </Gauge>
  );
}

export function CacheCard({ today, total }: { today: Totals; total: Totals }) {
  const share = cacheShare(today);
  return (
    <Gauge
      title="Cache hits"
      figure={percent(share)}
      unit={`of ${compact(tokensIn(today))} tokens in`}
      tone="good"
      share={share}
    >
      <Muted>{percent(cacheShare(total))} since the office opened</Muted>
    </Gauge>
  );
}

type GaugeProps = {
  title: string;
  badge?: ReactNode;
  figure: string;
  unit: string;
  share: number;
  tone: "neutral" | "good" | "warning" | "danger";
  children: ReactNode;
};

function Gauge({ title, badge, figure, unit, share, tone, children }: GaugeProps) {
  return (
    <Card role="group" aria-label={title}>
      <Stack gap="small">
        <Row justify="between">
          <h3 className={styles.label}>{title}</h3>
          {badge}
        </Row>
        <p>
          <strong className={styles.figure}>{figure}</strong> <Muted>{unit}</Muted>
        </p>
        <progress className={styles.bar} data-tone={tone} value={Math.min(share, 1)} aria-hidden />
        {children}
      </Stack>
    </Card>
  );
}
