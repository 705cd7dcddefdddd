import { GitMerge } from "lucide-react";
import { useMemo, useState } from "react";
import { Callout } from "../ui/Badge";
import { Button } from "../ui/Button";
import { counted } from "../ui/format";
import { Card, Disclosure, Grid, Muted, Row, Section, Stack, Verbatim } from "../ui/Layout";
import { type Choice, type Clash, compare, isClash, merged } from "./merge";
import { TextDiff } from "./TextDiff";

const CHOICES: [Choice, string][] = [
  ["both", "Keep both"],
  ["theirs", "Keep theirs"],
  ["mine", "Keep yours"],
];

type Props = {
  base: string;
  mine: string;
  theirs: string;
  onMerge: (text: string) => void;
  onBack: () => void;
};

/** Both versions of a page that was saved by someone else while the person edited it. */
export function Conflict({ base, mine, theirs, onMerge, onBack }: Props) {
  const stretches = useMemo(() => compare(base, mine, theirs), [base, mine, theirs]);
  const [choices, setChoices] = useState<Record<number, Choice>>({});
  const clashes = stretches.filter(isClash);
  return (
    <Stack gap="large">
      <div role="alert" tabIndex={-1} ref={takeFocus}>
        <Callout tone="warning" icon={GitMerge}>
          <strong>This page was changed while you edited it.</strong> Nothing is lost: their version is saved,
          and yours is still your draft.
        </Callout>
      </div>
      <Grid>
        <Version title="Their version" base={base} text={theirs} />
        <Version title="Your version" base={base} text={mine} />
      </Grid>
      <Section
        title="Merge"
        hint={
          clashes.length
            ? `You both changed ${counted(clashes.length, "place")}. All other changes are kept.`
            : "The changes do not clash, so all of them are kept."
        }
      >
        {clashes.map((clash) => (
          <ClashCard
            key={clash.line}
            clash={clash}
            chosen={choices[clash.line] ?? "both"}
            onChoose={(choice) => setChoices({ ...choices, [clash.line]: choice })}
          />
        ))}
        <Row justify="end">
          <Button onClick={onBack}>Back to your draft</Button>
          <Button tone="primary" onClick={() => onMerge(merged(stretches, choices))}>
            Merge and review
          </Button>
        </Row>
      </Section>
    </Stack>
  );
}

/** The control that led here is gone. */
function takeFocus(element: HTMLElement | null): void {
  element?.focus();
}

function Version({ title, base, text }: { title: string; base: string; text: string }) {
  return (
    <Section title={title}>
      <TextDiff before={base} after={text} />
      <Disclosure label="The whole text">
        <Verbatim>{text}</Verbatim>
      </Disclosure>
    </Section>
  );
}

type ClashProps = { clash: Clash; chosen: Choice; onChoose: (choice: Choice) => void };

function ClashCard({ clash, chosen, onChoose }: ClashProps) {
  return (
    <Card role="group" aria-label={`Line ${clash.line}`}>
      <Stack>
        <Grid>
          <Side label="Theirs" lines={clash.theirs} isKept={chosen !== "mine"} />
          <Side label={`Yours, at line ${clash.line}`} lines={clash.mine} isKept={chosen !== "theirs"} />
        </Grid>
        <Row>
          {CHOICES.map(([choice, label]) => (
            <Button key={choice} aria-pressed={choice === chosen} onClick={() => onChoose(choice)}>
              {label}
            </Button>
          ))}
        </Row>
      </Stack>
    </Card>
  );
}

function Side({ label, lines, isKept }: { label: string; lines: string[]; isKept: boolean }) {
  const text = lines.join("\n");
  return (
    <Stack gap="small">
      <Muted>{label}</Muted>
      {lines.length ? <Verbatim>{isKept ? text : <s>{text}</s>}</Verbatim> : <em>Removed these lines</em>}
    </Stack>
  );
}
