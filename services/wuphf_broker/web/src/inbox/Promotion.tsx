import { Link } from "react-router";
import { api } from "../api/client";
import { useAction } from "../api/useAction";
import { pageUrl } from "../routes";
import { OnlyFor, useIs } from "../session/role";
import { Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Muted, Row, Verbatim } from "../ui/Layout";
import { RemarkDialog } from "../ui/RemarkDialog";
import { approveReview, type Review, rejectReview, useProposedText } from "./reviews";

/** A notebook entry that is to become a page. */
export function Promotion({ review }: { review: Review }) {
  const entry = useProposedText(review);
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
      {entry.text !== undefined && <Verbatim>{entry.text}</Verbatim>}
      <OnlyFor who="owner">
        <Muted>
          From <Link to={pageUrl(review.source_path)}>{review.source_path}</Link>
        </Muted>
      </OnlyFor>
      <ReviewActions review={review} />
    </>
  );
}

export function ReviewActions({ review }: { review: Review }) {
  const { canBeApproved, hasChanged } = useProposedText(review);
  const wanted = useIs("owner") ? "What should change" : "What should change, for the owner to pass on";
  const approving = useAction((_: void, headers) => approveReview(review, headers), ["/api/review/"]);
  const rejecting = useAction(
    (words: string, headers) => rejectReview(review, words, headers),
    ["/api/review/"],
  );
  const returning = useAction(
    (rationale: string, headers) =>
      api.POST("/api/review/{review_id}/request-changes", {
        params: { path: { review_id: review.id } },
        body: { rationale, actor_slug: "" },
        headers,
      }),
    ["/api/review/"],
  );
  return (
    <>
      {hasChanged && (
        <p>
          The entry has changed since it was proposed. Request changes, so that its author proposes it again.
        </p>
      )}
      <Row>
        <Button
          tone="primary"
          disabled={approving.isPending || !canBeApproved}
          onClick={() => approving.run()}
        >
          Approve
        </Button>
        <RemarkDialog title="Request changes" label={wanted} action={returning} />
        <RemarkDialog title="Reject" label="Why, if you like" action={rejecting} isOptional tone="danger" />
      </Row>
      <Problem error={approving.error} />
    </>
  );
}
