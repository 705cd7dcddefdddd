import { Link2, type LucideIcon, RefreshCw, Sparkles, SpellCheck } from "lucide-react";
import { TextDiff } from "../editor/TextDiff";
import { Badge, Problem, type Tone } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Card, Row, Stack } from "../ui/Layout";
import type { Suggestion } from "./suggestions";

const KINDS: Record<Suggestion["kind"], { label: string; icon: LucideIcon; tone: Tone }> = {
  update: { label: "Update", icon: RefreshCw, tone: "warning" },
  link: { label: "Link", icon: Link2, tone: "accent" },
  tidy: { label: "Tidy", icon: SpellCheck, tone: "neutral" },
};

type Props = {
  suggestion: Suggestion;
  before: string;
  after: string;
  isWaiting: boolean;
  error: Error | null;
  onAccept: () => void;
  onRefuse: () => void;
};

export function SuggestionCard({ suggestion, before, after, isWaiting, error, onAccept, onRefuse }: Props) {
  const { label, icon, tone } = KINDS[suggestion.kind];
  return (
    <Card role="group" aria-label={suggestion.reason}>
      <Stack>
        <Row>
          <Badge tone={tone} icon={icon}>
            {label}
          </Badge>
          {suggestion.is_by_model && <Badge icon={Sparkles}>By a model</Badge>}
          <span>{suggestion.reason}</span>
        </Row>
        <TextDiff before={before} after={after} />
        <Problem error={error} />
        <Row justify="end">
          <Button onClick={onRefuse}>Refuse</Button>
          <Button tone="primary" disabled={isWaiting} onClick={onAccept}>
            Accept
          </Button>
        </Row>
      </Stack>
    </Card>
  );
}
