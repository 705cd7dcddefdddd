import { Link } from "react-router";
import { api } from "../api/client";
import { useAction } from "../api/useAction";
import { pageUrl } from "../routes";
import { Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Muted, Row, Verbatim } from "../ui/Layout";
import { RemarkDialog } from "../ui/RemarkDialog";
import { useVersionText } from "../wiki/queries";
import type { Review } from "./items";

/** A notebook entry that is to become a page. */
export function Promotion({ review }: { review: Review }) {
  const entry = useVersionText(review.source_path, review.version);
  const remarks = review.history.filter(({ note }) => note);
  return (
    <>
      <h2>Make this {review.target_path}?</h2>
      <p>{review.rationale}</p>
      {remarks.map(({ at, actor, note }) => (
        <Muted key={at}>
          @{actor}: {note}
        </Muted>
      ))}
      <Problem error={entry.error} />
      {entry.data !== undefined && <Verbatim>{entry.data}</Verbatim>}
      <Muted>
        From <Link to={pageUrl(review.source_path)}>{review.source_path}</Link>
      </Muted>
      <ReviewActions review={review} />
    </>
  );
}

export function ReviewActions({ review }: { review: Review }) {
  const params = { path: { review_id: review.id } };
  const remark = (rationale: string) => ({ rationale, actor_slug: "" });
  const approving = useAction(
    (_: void, headers) =>
      api.POST("/api/review/{review_id}/approve", {
        params,
        body: { ...remark(""), expected_sha: review.version },
        headers,
      }),
    ["/api/review/"],
  );
  const returning = useAction(
    (words: string, headers) =>
      api.POST("/api/review/{review_id}/request-changes", { params, body: remark(words), headers }),
    ["/api/review/"],
  );
  const rejecting = useAction(
    (words: string, headers) =>
      api.POST("/api/review/{review_id}/reject", { params, body: remark(words), headers }),
    ["/api/review/"],
  );
  return (
    <>
      <Row>
        <Button tone="primary" disabled={approving.isPending} onClick={() => approving.run()}>
          Approve
        </Button>
        <RemarkDialog title="Request changes" label="What should change" action={returning} />
        <RemarkDialog title="Reject" label="Why, if you like" action={rejecting} isOptional tone="danger" />
      </Row>
      <Problem error={approving.error} />
    </>
  );
}
