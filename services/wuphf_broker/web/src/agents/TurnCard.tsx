import { Check, X } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { useRead } from "../api/client";
import type { Schemas } from "../api/types";
import { useSpeech } from "../office/activity";
import { channelUrl } from "../routes";
import { Badge, Problem, type Tone } from "../ui/Badge";
import { compact, dollars, inWords, When } from "../ui/format";
import { Card, Disclosure, Muted, Row, Stack, Verbatim } from "../ui/Layout";
import styles from "./TurnCard.module.css";

type Turn = Schemas["LoggedTurn"];

const REASONS: Record<Turn["wake"]["reason"], string> = {
  dm: "a direct message",
  mention: "a mention",
  thread: "a reply in its thread",
  lead: "a message for the lead",
  task_owner: "a reply about its task",
  "1o1": "your one-on-one",
  task: "a task",
  request: "your answer",
  routine: "a routine",
};
const TONES: Record<string, Tone> = { done: "good", failed: "danger", no_model: "danger", held: "warning" };

export function TurnCard({ turn, isRunning }: { turn: Turn; isRunning: boolean }) {
  const { wake, ending } = turn;
  const outcome = ending?.outcome ?? (isRunning ? "running" : "cut off");
  const [isOpen, setOpen] = useState(false);
  return (
    <Card>
      <Stack gap="small">
        <Row justify="between">
          <span>
            Woken by <Link to={channelUrl(wake.channel, wake.last_message)}>{REASONS[wake.reason]}</Link>
          </span>
          <Badge tone={isRunning ? "accent" : TONES[outcome]}>{inWords(outcome)}</Badge>
        </Row>
        <Muted>
          <When at={turn.started_at} />
          {costOf(turn).map((part) => ` · ${part}`)}
        </Muted>
        <ol className={styles.calls} aria-label="Tool calls">
          {turn.calls.map((call, number) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: calls are only ever added at the end
            <li key={number} data-ok={call.ok}>
              {call.ok ? <Check size={14} /> : <X size={14} role="img" aria-label="Failed" />}
              <span>
                <code>{call.tool}</code> {call.summary}
              </span>
            </li>
          ))}
        </ol>
        {isRunning && <Speech agent={turn.agent} />}
        {ending?.problem && <Muted>{ending.problem}</Muted>}
        <Disclosure label="What it was told" onToggle={(event) => setOpen(event.currentTarget.open)}>
          {isOpen && <Prompt turn={turn} />}
        </Disclosure>
      </Stack>
    </Card>
  );
}

function costOf({ started_at, ended_at, ending }: Turn): string[] {
  if (!ended_at || !ending?.provider) return [];
  const { input_tokens, output_tokens, cache_read_tokens, cache_creation_tokens, cost_usd } = ending.usage;
  const seconds = (Date.parse(ended_at) - Date.parse(started_at)) / 1000;
  const tokens = input_tokens + output_tokens + cache_read_tokens + cache_creation_tokens;
  return [
    `${seconds.toFixed(1)} s`,
    `${compact(tokens)} tokens`,
    ...(cost_usd === null ? [] : [dollars(cost_usd)]),
  ];
}

function Speech({ agent }: { agent: string }) {
  const text = useSpeech(agent);
  return text && <Verbatim>{text}</Verbatim>;
}

function Prompt({ turn }: { turn: Turn }) {
  const params = { path: { turn_id: turn.id }, query: { attempt: turn.attempt } };
  const { data, error } = useRead("get", "/api/turns/{turn_id}/prompt", { params });
  return (
    <Stack gap="small">
      <Problem error={error} />
      {Boolean(turn.ending?.offered.length) && <Muted>Offered: {turn.ending?.offered.join(", ")}</Muted>}
      {data && (
        <>
          <Verbatim>{data.packet}</Verbatim>
          <Disclosure label="Its standing instructions">
            <Verbatim>{data.prefix}</Verbatim>
          </Disclosure>
        </>
      )}
    </Stack>
  );
}
