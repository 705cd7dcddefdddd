import { api } from "../api/client";
import { useAction } from "../api/useAction";
import { FactSources } from "../entities/FactSources";
import { useFacts } from "../entities/facts";
import { Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Card, Grid, Row, Stack } from "../ui/Layout";
import type { Finding } from "./items";

const SIDES = ["A", "B"] as const;

export function Contradiction({ finding }: { finding: Finding }) {
  const { data, error } = useFacts({ kind: finding.entity_kind ?? "", slug: finding.entity_slug ?? "" });
  const { severity: _, ...reported } = finding;
  const settling = useAction(
    (winner: "A" | "B" | "Both", headers) =>
      api.POST("/api/wiki/lint/resolve", { body: { finding: reported, winner }, headers }),
    ["/api/wiki/contradictions"],
  );
  return (
    <>
      <h2>Which is true of {data?.entity?.name ?? finding.entity_slug}?</h2>
      <Grid>
        {SIDES.map((side, number) => {
          const fact = data?.facts.find(({ id }) => id === finding.fact_ids[number]);
          return (
            fact && (
              <Card key={side} role="group" aria-label={fact.text}>
                <Stack>
                  <p>{fact.text}</p>
                  <FactSources fact={fact} />
                  <Row>
                    <Button disabled={settling.isPending} onClick={() => settling.run(side)}>
                      This one
                    </Button>
                  </Row>
                </Stack>
              </Card>
            )
          );
        })}
      </Grid>
      <Row>
        <Button disabled={settling.isPending || !data} onClick={() => settling.run("Both")}>
          Both are true
        </Button>
      </Row>
      <Problem error={settling.error ?? error} />
    </>
  );
}
