"""The logs of reviews and reads that the original kept in the wiki. A row that cannot be read is skipped."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, TypeVar

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, ValidationError

from wuphf_domain.errors import Conflict, Refusal
from wuphf_domain.office.reviews import (
    EXPIRES_AFTER,
    HUMAN_ONLY,
    MOST_COMMENTS,
    NOTE_BYTES,
    OPEN,
    Review,
    ReviewOpened,
    State,
    Step,
    choose_reviewer,
)
from wuphf_domain.office.roster import OWNER, Roster
from wuphf_domain.text import Slug, Text, decode
from wuphf_domain.wiki.front_matter import read_text
from wuphf_domain.wiki.history import WikiFile
from wuphf_domain.wiki.notebooks import own_entry_path
from wuphf_domain.wiki.paths import check_page_path, check_path
from wuphf_domain.wiki.promotion import check_promotable
from wuphf_domain.wiki.readership import Read, ReadsCarriedOver

REVIEWS_LOG = ".reviews/reviews.jsonl"
READS_LOG = ".reads/reads.jsonl"

_READS_PER_EVENT = 500
_PEOPLE = ("", "web", "human", OWNER)

Row = TypeVar("Row", bound=BaseModel)
# The original writes the year 1 for a time that is not set.
Time = Annotated[
    AwareDatetime, Field(gt=datetime(2000, 1, 1, tzinfo=UTC), lt=datetime(3000, 1, 1, tzinfo=UTC))
]
Actor = Annotated[str, AfterValidator(lambda name: OWNER if name in _PEOPLE else name)]


class _ReadRow(BaseModel):
    path: Text
    ts: Time
    reader: Actor = OWNER


class _Comment(BaseModel):
    id: Text
    author_slug: Actor = OWNER
    body: Text
    created_at: Time


class LoggedReview(BaseModel):
    id: Slug
    state: State
    source_slug: Slug
    source_path: Text
    target_path: Text
    rationale: Text = ""
    reviewer_slug: str = ""
    human_only: bool = False
    created_at: Time
    comments: list[_Comment] | None = None


class _ReviewRow(BaseModel):
    promotion: LoggedReview | None = None
    promotion_id: str = ""
    comment: _Comment | None = None


def logged_reads(log: bytes) -> list[ReadsCarriedOver]:
    """Each reader's last read of each page."""
    last: dict[tuple[str, str], Read] = {}
    for row in sorted(_rows(log, _ReadRow), key=lambda row: row.ts):
        with suppress(Refusal, ValidationError):
            last[row.path, row.reader] = Read(path=check_path(row.path), reader=row.reader, at=row.ts)
    reads = tuple(last.values())
    starts = range(0, len(reads), _READS_PER_EVENT)
    return [ReadsCarriedOver(reads=reads[start : start + _READS_PER_EVENT]) for start in starts]


def open_logged_reviews(log: bytes) -> list[LoggedReview]:
    reviews: dict[str, LoggedReview] = {}
    for row in _rows(log, _ReviewRow):
        if row.promotion:
            reviews[row.promotion.id] = row.promotion
        elif row.comment and (review := reviews.get(row.promotion_id)):
            review.comments = [*(review.comments or ()), row.comment]
    return [review for review in reviews.values() if review.state in OPEN]


def carry_over(logged: LoggedReview, entry: WikiFile, roster: Roster, now: datetime) -> ReviewOpened:
    """The entry counts as submitted as it stands now, and the review has its full time again."""
    if read_text(decode(entry.content), "promoted_to") == logged.target_path:
        raise Conflict(f"'{entry.path}' has been promoted since.")
    is_human_only = logged.human_only or logged.reviewer_slug == HUMAN_ONLY
    try:
        reviewer = choose_reviewer(
            logged.source_slug, OWNER if is_human_only else logged.reviewer_slug, roster
        )
    except Refusal:
        reviewer = OWNER
    review = Review(
        id=logged.id,
        state=logged.state,
        source_slug=logged.source_slug,
        source_path=own_entry_path(logged.source_slug, entry.path),
        version=check_promotable(entry),
        target_path=check_page_path(logged.target_path),
        rationale=_cut(logged.rationale),
        request_id=logged.id,
        reviewer_slug=reviewer,
        human_only=is_human_only,
        created_at=logged.created_at,
        due_at=now + EXPIRES_AFTER,
        history=tuple(_comments(logged))[-MOST_COMMENTS:],
    )
    return ReviewOpened(review=review, is_carried_over=True)


def _comments(logged: LoggedReview) -> Iterator[Step]:
    for each in {comment.id: comment for comment in logged.comments or ()}.values():
        with suppress(ValidationError):
            yield Step(action="comment", actor=each.author_slug, at=each.created_at, note=_cut(each.body))


def _cut(note: str) -> str:
    return note.encode()[:NOTE_BYTES].decode(errors="ignore")


def _rows(log: bytes, kind: type[Row]) -> Iterator[Row]:
    for line in decode(log).split("\n"):
        with suppress(ValidationError):
            yield kind.model_validate_json(line)
