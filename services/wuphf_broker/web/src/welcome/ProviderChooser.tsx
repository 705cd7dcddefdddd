import { CircleCheck } from "lucide-react";
import { type SubmitEvent, useId, useRef, useState } from "react";
import { api, bodyOf, useRead } from "../api/client";
import type { Schemas } from "../api/types";
import { useAction } from "../api/useAction";
import { Badge, Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { TextField } from "../ui/Field";
import { Entered } from "../ui/Form";
import { Card, Muted, Row, Stack } from "../ui/Layout";
import { Awaiting } from "../ui/Notice";
import { Choice, Choices } from "./Choices";
import styles from "./ProviderChooser.module.css";

type Offer = Schemas["ProviderOffer"];
type Kind = Offer["kind"];

const CHANGED = ["/api/providers", "/api/config", "/api/model"] as const;

/** Shows which providers are at hand, tests one, and makes it the office's. `onChosen` is told which. */
export function ProviderChooser({ onChosen }: { onChosen?: (kind: Kind) => void }) {
  const offers = useRead("get", "/api/providers", {}, { refetchOnWindowFocus: "always" });
  const [picked, pick] = useState<Kind>();
  const group = useId();
  if (!offers.data) return <Awaiting query={offers} />;
  const { providers, chosen } = offers.data;
  const kind = picked ?? likeliest(offers.data);
  const offer = providers.find((each) => each.kind === kind);
  const radio = (each: Kind) => ({ name: group, checked: each === kind, onChange: () => pick(each) });
  const current = <Badge tone="accent">Current</Badge>;
  return (
    <Stack>
      <Choices label="Provider" inColumns>
        {providers.map((each) => (
          <Choice
            key={each.kind}
            label={each.name}
            hint={each.finding}
            aside={each.kind === chosen ? current : each.is_detected && <Badge tone="good">Found</Badge>}
            {...radio(each.kind)}
          />
        ))}
        <Choice
          label="No model"
          hint="The wiki and search work without one."
          aside={chosen === "none" && current}
          {...radio("none")}
        />
      </Choices>
      <Card key={kind}>
        {offer ? <Trial offer={offer} onChosen={onChosen} /> : <NoModel onChosen={onChosen} />}
      </Card>
    </Stack>
  );
}

/** The default provider may be missing here while another is at hand. */
function likeliest({ chosen, providers }: Schemas["ProviderOffers"]): Kind {
  const isMissing = providers.some((each) => each.kind === chosen && !each.is_detected);
  return (isMissing && providers.find((each) => each.is_detected)?.kind) || chosen;
}

function useChoose(kind: Kind, onChosen?: (kind: Kind) => void) {
  const action = useAction(
    (_: undefined, headers) => api.POST("/api/config", { body: { llm_provider: kind }, headers }),
    CHANGED,
  );
  return { ...action, run: () => action.run(undefined, () => onChosen?.(kind)) };
}

function NoModel({ onChosen }: { onChosen?: (kind: Kind) => void }) {
  const choose = useChoose("none", onChosen);
  return (
    <Stack>
      <Row justify="between">
        <Muted>Agents cannot answer until the office has a model.</Muted>
        <Button onClick={choose.run}>Use no model</Button>
      </Row>
      <Problem error={choose.error} />
    </Stack>
  );
}

function Trial({ offer, onChosen }: { offer: Offer; onChosen?: (kind: Kind) => void }) {
  const { kind, settings } = offer;
  const choose = useChoose(kind, onChosen);
  const keyField = useRef<HTMLInputElement>(null);
  const trial = useAction(async (body: Record<string, string | null>, headers) => {
    if (Object.keys(body).length) await api.POST("/api/config", { body, headers });
    if (keyField.current) keyField.current.value = "";
    return bodyOf(api.POST("/api/providers/test", { body: { kind } }));
  }, CHANGED);
  const problem = trial.result?.problem;
  const isBusy = trial.isPending || choose.isPending;
  const isInUse = choose.isSuccess && trial.isSuccess;

  function test(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    if (isBusy) return;
    trial.run(changes(offer, new Entered(event.currentTarget)), (result) => result.problem || choose.run());
  }

  return (
    <form onSubmit={test}>
      <Stack>
        <div className={styles.fields}>
          {settings.base_url && (
            <TextField
              label="Server address"
              name="base_url"
              inputMode="url"
              defaultValue={offer.base_url}
              placeholder="The default"
            />
          )}
          {settings.model && (
            <TextField label="Model" name="model" defaultValue={offer.model} placeholder="The default" />
          )}
          {settings.api_key && (
            <TextField
              ref={keyField}
              label="API key"
              name="api_key"
              type="password"
              autoComplete="new-password"
              placeholder={keyHint(offer)}
            />
          )}
        </div>
        <Problem error={trial.error ?? choose.error ?? (problem ? { message: problem } : null)} />
        <Row justify="end">
          <span className={styles.status} role="status" data-good={isInUse}>
            {isInUse && <CircleCheck size={17} />}
            {isInUse && `${problem ? "" : "It answered. "}The office now uses it.`}
            {isBusy && "Waiting for its answer…"}
            {!isBusy && !trial.result && "The test asks it one tiny question."}
          </span>
          {problem && !isInUse && <Button onClick={choose.run}>Use it untested</Button>}
          <Button type="submit" tone={isInUse ? undefined : "primary"} aria-disabled={isBusy}>
            {isInUse ? "Test again" : "Test and use"}
          </Button>
        </Row>
      </Stack>
    </form>
  );
}

function keyHint({ kind, has_key }: Offer): string {
  if (has_key) return "Already set";
  return kind === "anthropic" ? "Required" : "Optional";
}

/** Only what differs, so that a value from a flag or a variable is not copied into the settings' file. */
function changes(offer: Offer, entered: Entered): Record<string, string | null> {
  const shown = { model: offer.model, base_url: offer.base_url, api_key: "" };
  return Object.fromEntries(
    (["model", "base_url", "api_key"] as const).flatMap((part) => {
      const key = offer.settings[part];
      return key && entered.text(part) !== shown[part] ? [[key, entered.text(part) || null]] : [];
    }),
  );
}
