import { type ReactNode, useState } from "react";
import { Button } from "../ui/Button";
import { compact, dollars } from "../ui/format";
import { Muted, Section, Table } from "../ui/Layout";
import { cacheShare, percent, type Totals, tokensIn } from "./spending";
import styles from "./Usage.module.css";

const FIRST_ROWS = 10;

type Props = {
  of: string;
  /** What a request is, for these. */
  counting: string;
  totals: Record<string, Totals>;
  name: (key: string) => ReactNode;
};

export function TotalsTable({ of, counting, totals, name }: Props) {
  const [isWhole, setWhole] = useState(false);
  const rows = Object.entries(totals).toSorted(
    ([, a], [, b]) => (b.cost_usd ?? 0) - (a.cost_usd ?? 0) || b.total_tokens - a.total_tokens,
  );
  if (!rows.length) return null;
  const title = `By ${of.toLowerCase()}`;
  const more = rows.length > FIRST_ROWS && (
    <Button onClick={() => setWhole(!isWhole)}>{isWhole ? "Show fewer" : `Show all ${rows.length}`}</Button>
  );
  return (
    <Section title={title} hint="Since the office opened, the costliest first." action={more}>
      <Table label={title}>
        <thead>
          <tr>
            <th>{of}</th>
            {["Cost", counting, "Tokens in", "Cache hits", "Tokens out"].map((heading) => (
              <th key={heading} className={styles.amount}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, isWhole ? undefined : FIRST_ROWS).map(([key, used]) => (
            <tr key={key}>
              <td>
                <div className={styles.name}>{name(key)}</div>
              </td>
              <td>{used.cost_usd ? dollars(used.cost_usd) : <Muted>No price</Muted>}</td>
              <td>{used.requests.toLocaleString()}</td>
              <td>{compact(tokensIn(used))}</td>
              <td>{percent(cacheShare(used))}</td>
              <td>{compact(used.output_tokens)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}
