import { useState } from "react";
import { Button } from "../ui/Button";
import { Row, Stack } from "../ui/Layout";
import { ProviderChooser } from "./ProviderChooser";
import type { StepProps } from "./step";

export function ModelStep({ next, back }: StepProps) {
  const [hasChosen, setChosen] = useState(false);
  return (
    <Stack>
      <ProviderChooser onChosen={() => setChosen(true)} />
      <Row justify="end">
        {back}
        <Button tone={hasChosen ? "primary" : undefined} onClick={next}>
          {hasChosen ? "Continue" : "Skip this step"}
        </Button>
      </Row>
    </Stack>
  );
}
