"""Reviews of notebook entries that their authors want in the wiki.

An approval takes two steps, since the stream and git cannot change together: `approve` records the decision
and holds the review still, and `promote` or `fail` records what came of the copy.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal

from pydantic import AwareDatetime, Field

from wuphf_domain.errors import Conflict, Forbidden, Invalid, KeyReused, NotFound
from wuphf_domain.ids import derive_id
from wuphf_domain.limits import check_size
from wuphf_domain.office.roster import OWNER, SYSTEM, Roster, is_person
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import Actor, Slug, Text, one_line
from wuphf_domain.wiki.paths import check_page_path

HUMAN_ONLY = "human-only"
EXPIRES_AFTER = timedelta(days=14)
ARCHIVED_AFTER = timedelta(days=7)
NOTE_BYTES = 4_000
MOST_COMMENTS = 100

State = Literal["pending", "in-review", "changes-requested", "approved", "rejected", "expired", "archived"]
Command = Literal["approve", "request-changes", "reject", "resubmit", "withdraw", "comment"]
Action = Literal[Command, "promote", "fail", "expire", "archive"]

AWAITING_REVIEWER: tuple[State, ...] = ("pending", "in-review")
OPEN: tuple[State, ...] = (*AWAITING_REVIEWER, "changes-requested")


def review_subject(review_id: str) -> str:
    return f"office.review.{review_id}"


class Step(Value):
    action: Action
    actor: Actor
    at: AwareDatetime
    note: Text = ""
    request_id: Text = ""
    version: Text | None = Field(default=None, description="What was resubmitted, or the approver had read")
    target_path: Text | None = None
    commit_sha: Text | None = None


class Submission(Value):
    source_slug: Slug
    source_path: Text
    version: Text = Field(description="The version of the entry that was submitted")
    target_path: Text
    rationale: Text
    request_id: Text


class Review(Submission):
    id: Slug
    state: State = "pending"
    reviewer_slug: Slug
    human_only: bool
    created_at: AwareDatetime
    due_at: AwareDatetime | None = Field(description="When it expires or, once approved, is archived")
    commit_sha: Text | None = None
    history: tuple[Step, ...] = ()

    @property
    def approval_owed(self) -> Step | None:
        """An approval whose copy has neither landed nor failed."""
        return self.history[-1] if self.history and self.history[-1].action == "approve" else None

    def count(self, action: Action) -> int:
        return sum(step.action == action for step in self.history)


class ReviewOpened(Payload):
    TYPE = "wuphf.review.opened.v1"

    review: Review
    is_carried_over: bool = False

    @property
    def subject(self) -> str:
        return review_subject(self.review.id)

    def describe(self) -> str:
        return f"asked {self.review.reviewer_slug} to review {self.review.source_path} ({self.review.id})"


class ReviewAdvanced(Payload):
    TYPE = "wuphf.review.advanced.v1"

    review_id: Slug
    step: Step
    state: State
    due_at: AwareDatetime | None

    @property
    def subject(self) -> str:
        return review_subject(self.review_id)

    def describe(self) -> str:
        return f"{self.step.action}: {self.review_id} is {self.state}"


class CarryOver(Payload):
    """Work for a broker: take in the open reviews and the reads that the original logged in the wiki."""

    TYPE = "wuphf.logs.carry-over.v1"

    @property
    def subject(self) -> str:
        return "jobs.carry-over"


def repeated(submission: Submission, earlier: Sequence[Review]) -> Review | None:
    """The review that this very request has opened before."""
    review = next((each for each in earlier if each.request_id == submission.request_id), None)
    if review and review.rationale != submission.rationale:
        raise KeyReused
    if review and review.target_path != submission.target_path and not review.count("resubmit"):
        raise KeyReused
    return review


def open_review(
    submission: Submission, reviewer: str | None, roster: Roster, earlier: Sequence[Review], now: datetime
) -> ReviewOpened:
    """`earlier` are the entry's other reviews. The id follows from them, so two at once get the same."""
    check_page_path(submission.target_path)
    _check_note(submission.rationale, "Say why the entry belongs in the wiki.")
    if rival := next((review for review in earlier if review.state in OPEN), None):
        raise Conflict(
            f"'{rival.source_path}' is already under review as {rival.id}. Resubmit or withdraw that.",
            promotion_id=rival.id,
        )
    review = Review(
        **dict(submission),
        id=f"rvw-{derive_id(submission.source_path, len(earlier))[:12]}",
        reviewer_slug=choose_reviewer(submission.source_slug, reviewer, roster),
        human_only=reviewer == HUMAN_ONLY,
        created_at=now,
        due_at=now + EXPIRES_AFTER,
    )
    return ReviewOpened(review=review)


def choose_reviewer(author: str, asked_for: str | None, roster: Roster) -> str:
    if not asked_for:
        reviewer = roster.lead if roster.lead and roster.lead != author else OWNER
    elif asked_for in (HUMAN_ONLY, "human", OWNER):
        reviewer = OWNER
    elif (reviewer := asked_for.removeprefix("@")) not in roster.members:
        choices = ", ".join([*roster.members, HUMAN_ONLY])
        raise NotFound(f"There is no reviewer '{one_line(reviewer, 64)}'. Reviewers: {choices}.")
    if reviewer == author:
        raise Invalid("No one reviews their own entry. Name another reviewer.")
    return reviewer


def decide(review: Review, step: Step) -> ReviewAdvanced | None:
    """A command of an agent or a person."""
    if done := next((each for each in review.history if each.request_id == step.request_id), None):
        if (done.note, done.target_path) != (step.note, step.target_path):
            raise KeyReused
        return None
    if step.action == "reject" and step.actor == review.source_slug:
        step = step.model_copy(update={"action": "withdraw"})
    _check_authority(review, step)
    _check_note(step.note, "Say what you mean." if step.action in ("comment", "request-changes") else None)
    if review.state not in OPEN:
        raise Conflict(f"The review {review.id} is {review.state}, and so closed.")
    if review.approval_owed:
        raise Conflict(f"The review {review.id} has been approved, and its entry is being copied.")
    return _advanced(review, step, _state_after(review, step))


def record_promotion(review: Review, commit: str, now: datetime) -> ReviewAdvanced | None:
    """Whatever the state: a page that has landed is a fact."""
    if review.commit_sha:
        return None
    return _advanced(review, Step(action="promote", actor=SYSTEM, at=now, commit_sha=commit), "approved")


def record_failure(review: Review, approval: Step, reason: str, now: datetime) -> ReviewAdvanced | None:
    if review.approval_owed != approval:
        return None
    return _advanced(review, Step(action="fail", actor=SYSTEM, at=now, note=reason), "changes-requested")


def check_outcome(review: Review, request_id: str) -> None:
    """Raise why the approval that this request gave came to nothing, if it did."""
    for step, outcome in zip(review.history, review.history[1:], strict=False):
        if step.request_id == request_id and outcome.action == "fail":
            raise Conflict(outcome.note, state=review.state)


def pass_deadline(review: Review, now: datetime) -> ReviewAdvanced | None:
    if review.due_at is None or now < review.due_at:
        return None
    if review.state == "approved":
        return _advanced(review, Step(action="archive", actor=SYSTEM, at=now), "archived")
    return _advanced(review, Step(action="expire", actor=SYSTEM, at=now), "expired")


def evolve(review: Review, event: ReviewAdvanced) -> Review:
    step = event.step
    changes = {
        "state": event.state,
        "due_at": event.due_at,
        "history": (*review.history, step),
        "commit_sha": step.commit_sha or review.commit_sha,
    }
    if step.action == "resubmit":
        changes |= {"version": step.version, "target_path": step.target_path or review.target_path}
    return review.model_copy(update=changes)


def _check_authority(review: Review, step: Step) -> None:
    is_author = step.actor == review.source_slug
    if step.action in ("resubmit", "withdraw") and not is_author:
        raise Forbidden(f"Only its author, {review.source_slug}, can {step.action} {review.id}.")
    if step.action in ("approve", "request-changes", "reject"):
        if is_author:
            raise Forbidden("No one reviews their own entry.")
        if not _may_judge(review, step.actor):
            who = "a person" if is_person(review.reviewer_slug) else f"{review.reviewer_slug} or a person"
            raise Forbidden(f"Only {who} can decide {review.id}.")


def _may_judge(review: Review, actor: str) -> bool:
    is_appointed = actor == review.reviewer_slug and not review.human_only
    return actor != review.source_slug and (is_appointed or is_person(actor))


def _check_note(note: str, if_empty: str | None) -> None:
    check_size("The text", len(note.encode()), NOTE_BYTES)
    if if_empty and not note.strip():
        raise Invalid(f"The text is empty. {if_empty}")


def _state_after(review: Review, step: Step) -> State:
    match step.action:
        case "comment":
            if review.count("comment") >= MOST_COMMENTS:
                raise Conflict(f"The review {review.id} has {MOST_COMMENTS} comments, which is the limit.")
            is_taken_up = review.state == "pending" and _may_judge(review, step.actor)
            return "in-review" if is_taken_up else review.state
        case "reject" | "withdraw":
            return "rejected"
        case "resubmit":
            target = check_page_path(step.target_path or review.target_path)
            is_same = (step.version, target) == (review.version, review.target_path)
            if is_same and review.state in AWAITING_REVIEWER:
                raise Conflict(
                    f"The review {review.id} already awaits its reviewer, and nothing has changed."
                )
            return "in-review"
        case _ if review.state not in AWAITING_REVIEWER:
            raise Conflict(f"The review {review.id} waits for {review.source_slug} to resubmit it.")
        case "approve":
            if step.version not in (None, review.version):
                raise Conflict(
                    f"You have not read the version of '{review.source_path}' that was submitted. Read it "
                    "again; if it has changed since it was submitted, request changes.",
                    current_sha=review.version,
                )
            return "in-review"
        case _:
            return "changes-requested"


def _advanced(review: Review, step: Step, state: State) -> ReviewAdvanced:
    due_at = None
    if state == "approved":
        due_at = step.at + ARCHIVED_AFTER
    elif state in OPEN and step.action != "approve":
        due_at = step.at + EXPIRES_AFTER
    return ReviewAdvanced(review_id=review.id, step=step, state=state, due_at=due_at)
