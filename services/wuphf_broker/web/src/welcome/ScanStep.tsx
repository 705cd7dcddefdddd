import { useState } from "react";
import { api, useRead } from "../api/client";
import type { Schemas } from "../api/types";
import { useAction } from "../api/useAction";
import { Button } from "../ui/Button";
import { TextField } from "../ui/Field";
import { Form } from "../ui/Form";
import { Row, Stack } from "../ui/Layout";
import { Awaiting } from "../ui/Notice";
import { FileDrop, useDroppedFiles } from "./FileDrop";
import { ScanReport } from "./ScanReport";
import type { StepProps } from "./step";

export function ScanStep({ next, back }: StepProps) {
  const last = useRead("get", "/api/onboarding/scan");
  const [isRedoing, setRedoing] = useState(false);
  if (!last.data) return <Awaiting query={last} />;
  const { scan } = last.data;
  if (!scan || isRedoing) {
    return <ScanForm last={last.data} onStarted={() => setRedoing(false)} next={next} back={back} />;
  }
  const hasPages = scan.stage === "refining" || scan.stage === "done";
  return (
    <Stack>
      <ScanReport scan={scan} />
      <Row justify="end">
        {back}
        <Button onClick={() => setRedoing(true)}>Scan again</Button>
        <Button tone={hasPages ? "primary" : undefined} onClick={next}>
          {hasPages ? "Continue" : "Don’t wait"}
        </Button>
      </Row>
    </Stack>
  );
}

type ScanFormProps = StepProps & { last: Schemas["LastScan"]; onStarted: () => void };

function ScanForm({ last: { scan, bounds, most_files }, onStarted, next, back }: ScanFormProps) {
  const savedWebsite = useRead("get", "/api/config").data?.company_website;
  const dropped = useDroppedFiles(scan?.files ?? [], most_files);
  const start = useAction(
    async (website: string, headers) => {
      const files = dropped.files.map(({ path }) => path);
      await api.POST("/api/onboarding/scan", { body: { website, files }, headers });
      // Only now, since the scan is what checks the address.
      if (website) await api.POST("/api/config", { body: { company_website: website }, headers });
    },
    ["/api/onboarding/scan", "/api/config"],
  );
  return (
    <Form
      action={{ isPending: start.isPending || dropped.isPending, error: start.error }}
      submitLabel="Write the pages"
      onSubmit={(entered) => start.run(entered.text("website"), onStarted)}
      beside={
        <>
          {back}
          <Button onClick={next}>Skip this step</Button>
        </>
      }
    >
      <TextField
        label="Website"
        name="website"
        inputMode="url"
        autoCapitalize="none"
        placeholder="example.com"
        defaultValue={scan?.website || `${savedWebsite ?? ""}`}
        hint={`At most ${bounds.pages} pages in ${bounds.seconds} seconds, and only what its robots.txt allows.`}
      />
      <FileDrop dropped={dropped} />
    </Form>
  );
}
