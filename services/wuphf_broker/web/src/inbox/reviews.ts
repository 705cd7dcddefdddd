import { api } from "../api/client";
import type { Schemas } from "../api/types";
import type { Once } from "../api/useAction";
import { useCatalog, useVersionText } from "../wiki/queries";

export type Review = Schemas["Review"];

export function isOpen({ state }: Review): boolean {
  return state === "pending" || state === "in-review";
}

/** The office would take an approval of an entry that has changed, and then fail to promote it. */
export function useProposedText(review: Review | undefined) {
  const { source_path: path = "", version = "" } = review ?? {};
  const { data: text, error } = useVersionText(path, version);
  const current = useCatalog(review !== undefined).data?.at(path)?.version;
  const hasChanged = current !== undefined && current !== version;
  return { text, error, hasChanged, canBeApproved: text !== undefined && !hasChanged };
}

export function approveReview({ id, version }: Review, headers: Once) {
  const body = { rationale: "", actor_slug: "", expected_sha: version };
  return api.POST("/api/review/{review_id}/approve", { params: { path: { review_id: id } }, body, headers });
}

export function rejectReview({ id }: Review, rationale: string, headers: Once) {
  const body = { rationale, actor_slug: "" };
  return api.POST("/api/review/{review_id}/reject", { params: { path: { review_id: id } }, body, headers });
}
