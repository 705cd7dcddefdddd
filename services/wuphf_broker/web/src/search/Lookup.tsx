import { useQuery } from "@tanstack/react-query";
import { Sparkles } from "lucide-react";
import { api, bodyOf } from "../api/client";
import { CITATIONS, rehypeCitations } from "../markdown/Citation";
import { Markdown } from "../markdown/Markdown";
import { Badge } from "../ui/Badge";
import { Muted, Row, Stack } from "../ui/Layout";
import { Awaiting } from "../ui/Notice";
import { withFootnotes } from "./footnotes";
import styles from "./SearchScreen.module.css";

const COVERAGE = {
  complete: <Badge tone="good">Covered by the wiki</Badge>,
  partial: <Badge tone="warning">Partly covered</Badge>,
  none: <Badge>Not in the wiki</Badge>,
};

export function Lookup({ question }: { question: string }) {
  const lookup = useQuery({
    // Not under its route: an answer may cost a model call, so no write asks for it again.
    queryKey: ["lookup", question],
    queryFn: ({ signal }) =>
      bodyOf(api.GET("/api/wiki/lookup", { params: { query: { q: question } }, signal })),
    gcTime: 60_000,
    retry: false,
  });
  const answer = lookup.data;
  return (
    <section className={styles.answer} aria-label="Answer" aria-live="polite">
      <Stack>
        <Row>
          <Sparkles size={16} /> <strong>Answer</strong> {answer && COVERAGE[answer.coverage]}
        </Row>
        {answer ? (
          <Markdown text={withFootnotes(answer)} rehypePlugins={[rehypeCitations]} components={CITATIONS} />
        ) : (
          <Awaiting query={lookup} />
        )}
        {answer?.notes && <Muted>{answer.notes}</Muted>}
      </Stack>
    </section>
  );
}
