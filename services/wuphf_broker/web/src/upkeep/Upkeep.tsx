import { useQuery } from "@tanstack/react-query";
import { CircleCheck, FileQuestionMark, Info, Sparkles } from "lucide-react";
import { useRef, useState } from "react";
import { useAction } from "../api/useAction";
import { type Source, useSource, writeSource } from "../editor/source";
import { pageViewUrl } from "../routes";
import { Callout, Problem } from "../ui/Badge";
import { Button, ButtonLink } from "../ui/Button";
import { counted } from "../ui/format";
import { Muted, Row, Section, Stack } from "../ui/Layout";
import { Awaiting, Notice } from "../ui/Notice";
import { Column } from "../ui/Screen";
import { withEdits } from "./edits";
import { forgetRefusals, refuse, useRefused } from "./refusals";
import { SuggestionCard } from "./SuggestionCard";
import { type Suggestion, suggest } from "./suggestions";

/** The maintenance assistant's suggestions for a page. Nothing is written until one is accepted. */
export function Upkeep({ path }: { path: string }) {
  const source = useSource(path);
  if (!source.data) return <Awaiting query={source} />;
  if (!source.data.version) {
    return (
      <Notice icon={FileQuestionMark} title="There is no page to look after yet">
        <ButtonLink to={pageViewUrl(path, "edit")}>Write it</ButtonLink>
      </Notice>
    );
  }
  return (
    <Column key={path}>
      <Suggestions path={path} source={source.data} />
    </Column>
  );
}

function Suggestions({ path, source }: { path: string; source: Source }) {
  const exact = useQuery({
    queryKey: ["upkeep", path, source.version],
    queryFn: ({ signal }) => suggest({ path, model: false }, signal),
    // New facts and other pages change the answer too, so each visit asks again.
    gcTime: 0,
    // Suggestions are told apart by identity, so a new answer must not reuse the objects of the last.
    structuralSharing: false,
    placeholderData: (previous) => previous,
  });
  // A model costs money, so it reads the page only when asked. Its suggestions last while they fit.
  const wording = useAction(() => suggest({ path, kind: "tidy", model: true }));
  const refused = useRefused(path);
  const [accepted, setAccepted] = useState<Suggestion[]>([]);
  const [triedId, setTriedId] = useState<string>();
  const tally = useRef<HTMLSpanElement>(null);
  const accepting = useAction(
    async ({ suggestion, text }: { suggestion: Suggestion; text: string }, headers) => {
      await writeSource(path, { ...source, text }, `Upkeep: ${suggestion.reason}`, headers);
      setAccepted((earlier) => [...earlier, suggestion]);
    },
    ["/api/wiki/"],
  );
  if (!exact.data) return <Awaiting query={exact} />;

  const byModel = wording.result?.suggestions.filter((each) => each.is_by_model) ?? [];
  const all = [...exact.data.suggestions, ...byModel].filter((each) => !accepted.includes(each));
  // The same fault in two places has one id. The second is offered once the first is mended.
  const distinct = [...new Map(all.map((each) => [each.id, each])).values()];
  const open = distinct.flatMap((suggestion) => {
    const text = refused.has(suggestion.id) ? undefined : withEdits(source.text, suggestion.edits);
    return text === undefined ? [] : [{ suggestion, text }];
  });
  const refusedCount = distinct.filter(({ id }) => refused.has(id)).length;
  const isOutdated = exact.data.version !== source.version;
  const isTriedShown = open.some(({ suggestion }) => suggestion.id === triedId);
  const notices = new Set([...exact.data.notices, ...(wording.result?.notices ?? [])]);
  // A settled card takes the focused button away with it.
  const holdFocus = () => tally.current?.focus({ preventScroll: true });

  return (
    <Section
      title="Suggested edits"
      hint="Each one that you accept is saved at once, and can be reverted in the history."
    >
      <Row justify="between">
        <Muted ref={tally} role="status" tabIndex={-1}>
          {counted(open.length, "suggestion")}
          {accepted.length > 0 && `, ${accepted.length} accepted`}
          {refusedCount > 0 && `, ${refusedCount} refused`}
          {wording.isSuccess &&
            !byModel.length &&
            !wording.result?.notices.length &&
            ". The wording needs no change."}
        </Muted>
        <Row>
          {refusedCount > 0 && (
            <Button tone="quiet" onClick={() => forgetRefusals(path)}>
              Bring back refused
            </Button>
          )}
          <Button onClick={() => exact.refetch()}>Look again</Button>
          <Button aria-disabled={wording.isPending} onClick={() => wording.isPending || wording.run()}>
            <Sparkles size={15} /> {wording.isPending ? "Reading…" : "Check the wording"}
          </Button>
        </Row>
      </Row>
      <Problem error={wording.error ?? exact.error ?? (isTriedShown ? null : accepting.error)} />
      {[...notices].map((notice) => (
        <Callout key={notice} icon={Info}>
          {notice}
        </Callout>
      ))}
      <Stack>
        {open.map(({ suggestion, text }) => (
          <SuggestionCard
            key={suggestion.id}
            suggestion={suggestion}
            before={source.text}
            after={text}
            isWaiting={accepting.isPending || isOutdated}
            error={suggestion.id === triedId ? accepting.error : null}
            onAccept={() => {
              setTriedId(suggestion.id);
              accepting.run({ suggestion, text });
              holdFocus();
            }}
            onRefuse={() => {
              refuse(path, suggestion.id);
              holdFocus();
            }}
          />
        ))}
      </Stack>
      {!open.length && !isOutdated && (
        <Notice icon={CircleCheck} title="Nothing to suggest">
          <p>Come back when the office has learned new facts, or have a model check the wording.</p>
        </Notice>
      )}
    </Section>
  );
}
