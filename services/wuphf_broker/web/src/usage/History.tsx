import { useState } from "react";
import { Bar, BarChart, CartesianGrid, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import type { Schemas } from "../api/types";
import { Button } from "../ui/Button";
import { compact, day, dollars } from "../ui/format";
import { Card, Disclosure, Muted, Row, Section, Stack, Table } from "../ui/Layout";
import { BUDGET_NAMES, DAYS, type DaySpent, lastDays, type Spent } from "./spending";
import styles from "./Usage.module.css";

type Unit = keyof Spent;

const UNITS = {
  usd: { name: "Dollars", tick: (amount: number) => `$${amount}`, inFull: dollars },
  tokens: {
    name: "Unpriced tokens",
    tick: compact,
    inFull: (count: number) => `${compact(count)} unpriced tokens`,
  },
};
// A budget over this many times the highest day is left out, since it would flatten every bar.
const NEAR = 10;
const SHORT_DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

/** One budget's last days, as a chart and as figures. */
export function History({ report, today }: { report: Schemas["UsageReport"]; today: string }) {
  const [share, setShare] = useState(report.budgets[0]?.share);
  const [wantedUnit, setUnit] = useState<Unit>("usd");
  const budget = report.budgets.find((each) => each.share === share);
  if (!budget) return null;
  const days = lastDays(report.days, budget.share, today);
  const units = (["usd", "tokens"] as const).filter((each) => days.some((spent) => spent[each]));
  const unit = units.includes(wantedUnit) ? wantedUnit : (units[0] ?? "usd");
  const sums = units.map((each) => UNITS[each].inFull(days.reduce((sum, spent) => sum + spent[each], 0)));

  return (
    <Section title={`The last ${DAYS} days`}>
      <Card>
        <Stack>
          <Row justify="between">
            <Row role="group" aria-label="Budget">
              {report.budgets.map((each) => (
                <Button key={each.share} aria-pressed={each === budget} onClick={() => setShare(each.share)}>
                  {BUDGET_NAMES[each.share]}
                </Button>
              ))}
            </Row>
            {units.length > 1 && (
              <Row role="group" aria-label="Unit">
                {units.map((each) => (
                  <Button key={each} aria-pressed={each === unit} onClick={() => setUnit(each)}>
                    {UNITS[each].name}
                  </Button>
                ))}
              </Row>
            )}
          </Row>
          <Chart days={days} unit={unit} limit={budget.limit[unit]} />
          <Muted>{sums.length ? `In all, ${sums.join(" and ")}.` : "Nothing was spent on these days."}</Muted>
          {units.length > 0 && <Figures days={days} />}
        </Stack>
      </Card>
    </Section>
  );
}

function Chart({ days, unit, limit }: { days: DaySpent[]; unit: Unit; limit: number }) {
  const { name, tick, inFull } = UNITS[unit];
  const axis = { tickLine: false, axisLine: false, tick: { fill: "var(--muted)" } };
  return (
    <BarChart
      responsive
      className={styles.chart}
      data={days}
      margin={{ top: 22, right: 4 }}
      aria-label={`${name} by day`}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis dataKey="day" tickFormatter={(at) => SHORT_DAY.format(new Date(at))} minTickGap={32} {...axis} />
      <YAxis width={44} tickFormatter={tick} {...axis} />
      <Tooltip
        cursor={{ fill: "var(--sunken)", stroke: "none" }}
        isAnimationActive={false}
        content={({ label, payload: [bar] }) => (
          <p className={styles.tip} role="status">
            {bar && `${day(`${label}`)}: ${inFull(Number(bar.value))}`}
          </p>
        )}
      />
      <Bar dataKey={unit} fill="var(--accent)" radius={[3, 3, 0, 0]} isAnimationActive={false} />
      <ReferenceLine
        y={limit}
        ifOverflow={days.some((spent) => spent[unit] * NEAR >= limit) ? "extendDomain" : "discard"}
        stroke="var(--danger)"
        strokeDasharray="5 4"
        label={{
          value: `Today’s budget: ${tick(limit)}`,
          position: "insideBottomLeft",
          fill: "var(--danger)",
        }}
      />
    </BarChart>
  );
}

function Figures({ days }: { days: DaySpent[] }) {
  return (
    <Disclosure label="Day by day">
      <Table label="Day by day">
        <thead>
          <tr>
            <th>Day</th>
            <th>Cost</th>
            <th>Unpriced tokens</th>
          </tr>
        </thead>
        <tbody>
          {days
            .filter(({ usd, tokens }) => usd || tokens)
            .toReversed()
            .map((spent) => (
              <tr key={spent.day}>
                <td>{day(spent.day)}</td>
                <td>{dollars(spent.usd)}</td>
                <td>{spent.tokens.toLocaleString()}</td>
              </tr>
            ))}
        </tbody>
      </Table>
    </Disclosure>
  );
}
