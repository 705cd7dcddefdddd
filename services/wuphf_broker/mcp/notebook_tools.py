"""Notebooks, and the reviews through which their entries reach the wiki."""

import json
from collections.abc import Iterable, Mapping
from typing import Annotated

from pydantic import AfterValidator, Field

from wuphf_broker.mcp.search_tools import with_notices
from wuphf_broker.mcp.tool import Call, Result, Tool
from wuphf_broker.mcp.wiki_tools import WikiRead, WikiWrite
from wuphf_broker.readership import flag_entries, note_found, promotion_hints
from wuphf_broker.review_log import load_review
from wuphf_broker.reviewing import act_on_review, list_reviews, request_review
from wuphf_domain.answers.context import lines_for
from wuphf_domain.limits import PATH_BYTES
from wuphf_domain.masking import mask
from wuphf_domain.office.reviews import NOTE_BYTES, OPEN, Command, Review
from wuphf_domain.office.roster import is_person
from wuphf_domain.office.steps import known_version
from wuphf_domain.text import Slug, Text, one_line
from wuphf_domain.wiki import notebooks
from wuphf_domain.wiki.notebooks import EVERY_NOTEBOOK, entry_path, own_entry_path, shelf_of
from wuphf_domain.wiki.search import QueryText, SearchQuery

_HITS = 8
_LISTED_ENTRIES = 200
_REMARKS = 3


def _without_secret(path: str) -> str:
    if mask(path).notice:
        raise ValueError("holds what looks like a secret; choose another name")
    return path


NewPath = Annotated[Text, Field(max_length=PATH_BYTES), AfterValidator(_without_secret)]
Note = Annotated[Text, Field(max_length=NOTE_BYTES)]


class NotebookWrite(WikiWrite):
    """Write a draft in your own notebook, which all can read. To replace an entry, read it first."""

    NAME = notebooks.NOTEBOOK_WRITE

    article_path: Text = Field(description="A name such as idea.md")

    def target(self, call: Call) -> str:
        return own_entry_path(call.actor, self.article_path)


class NotebookRead(WikiRead):
    """Read an entry of any notebook. A long one comes in parts."""

    NAME = notebooks.NOTEBOOK_READ

    async def run(self, call: Call) -> Result:
        path = entry_path(call.actor, self.article_path)
        return await WikiRead(article_path=path, part=self.part).run(call)


class NotebookList(Tool):
    """List a notebook's entries."""

    NAME = notebooks.NOTEBOOK_LIST
    ONLY_READS = True

    target_slug: Slug | None = Field(default=None, description="Its owner, or all. Leave out for your own")

    async def run(self, call: Call) -> Result:
        shelf = shelf_of(self.target_slug or call.actor)
        entries = await call.parts.wiki.catalog(["notebook"], shelf)
        text = _lines({"path": entry.path, "title": entry.title} for entry in entries[:_LISTED_ENTRIES])
        if (more := len(entries) - _LISTED_ENTRIES) > 0:
            text += f"\nAnd {more:,} more. Find them with {notebooks.NOTEBOOK_SEARCH}."
        return Result(text or "No entries.", f"listed {shelf}: {len(entries)} entries")


class NotebookSearch(Tool):
    """Search notebooks by keywords."""

    NAME = notebooks.NOTEBOOK_SEARCH
    ONLY_READS = True

    pattern: QueryText
    target_slug: Slug = Field(default=EVERY_NOTEBOOK, description="One notebook's owner. Leave out for all")

    async def run(self, call: Call) -> Result:
        found = await call.parts.search.find_everything(
            SearchQuery(q=self.pattern, k=_HITS, type=["notebook"], under=shelf_of(self.target_slug))
        )
        hits = found.hits
        await note_found(call.parts, call.origin, hits)
        return Result(
            with_notices(lines_for(hits), found.notices),
            f'searched notebooks for "{self.pattern}": {len(hits)} hits',
        )


class NotebookPromote(Tool):
    """Ask for one of your entries to be reviewed. If approved, it is copied to a new page under team/."""

    NAME = notebooks.NOTEBOOK_PROMOTE

    source_path: Text
    target_wiki_path: NewPath
    rationale: Note
    reviewer_slug: Text | None = Field(default=None, description="A member or human-only; else the lead")

    async def run(self, call: Call) -> Result:
        why = mask(self.rationale)
        review = await request_review(
            call.parts,
            call.origin,
            self.effect_id(call),
            self.source_path,
            self.target_wiki_path,
            why.text,
            self.reviewer_slug,
        )
        return Result(
            _told(_lines([_shown(review)]), why.notice),
            f"asked for a review of {review.source_path} ({review.id})",
        )


class ListReviews(Tool):
    """List open reviews, yours first, and the notebook entries that others have had a use for."""

    NAME = notebooks.REVIEW_LIST

    limit: int = Field(default=10, ge=1, le=50)
    flag: list[Text] = Field(default=[], max_length=50, description="Lead only: entries worth promoting")

    async def run(self, call: Call) -> Result:
        if self.flag:
            await flag_entries(call.parts, call.origin, self.flag)
        reviews, hints = await list_reviews(call.parts, OPEN), await promotion_hints(call.parts)
        reviews.sort(key=lambda review: call.actor not in (review.reviewer_slug, review.source_slug))
        found = {
            "open_reviews": [_shown(review) for review in reviews[: self.limit]],
            "open_review_count": len(reviews),
            "hints": [hint.model_dump() for hint in hints[: self.limit]],
        }
        return Result(_lines([found]), f"listed {len(reviews)} open reviews and {len(hints)} hints")


class ActOnReview(Tool):
    """A reviewer reads the entry, then approves, requests changes or rejects. Its author does the rest."""

    NAME = notebooks.REVIEW_ACT

    promotion_id: Slug
    action: Command
    rationale: Note = ""
    target_wiki_path: NewPath | None = Field(default=None, description="To resubmit for another page")

    async def run(self, call: Call) -> Result:
        source = (await load_review(call.parts.bus, self.promotion_id)).source_path
        # Once the entry has been read or written anew, the same arguments are another command.
        known, note = known_version(await call.earlier_calls(), source), mask(self.rationale)
        review = await act_on_review(
            call.parts,
            call.origin,
            self.effect_id(call, known),
            self.promotion_id,
            self.action,
            note.text,
            version_read=(known or "") if self.action == "approve" else None,
            new_target=self.target_wiki_path if self.action == "resubmit" else None,
        )
        return Result(
            _told(_lines([_shown(review)]), note.notice), f"{self.action}: {review.id} is {review.state}"
        )


def _shown(review: Review) -> dict[str, object]:
    remarks = [step for step in review.history if step.note][-_REMARKS:]
    return {
        "promotion_id": review.id,
        **review.model_dump(include={"state", "source_path", "target_path", "human_only"}),
        # The owner's name in the API is "you", which a model would take for itself.
        "reviewer_slug": _named(review.reviewer_slug),
        "rationale": one_line(review.rationale, 500),
        "last_remarks": [{"by": _named(step.actor), step.action: step.note} for step in remarks],
    }


def _named(actor: str) -> str:
    return "human" if is_person(actor) else actor


def _lines(rows: Iterable[Mapping[str, object]]) -> str:
    return "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)


def _told(text: str, notice: str | None) -> str:
    return f"{text}\n{notice}" if notice else text


TOOLS: tuple[type[Tool], ...] = (
    NotebookWrite,
    NotebookRead,
    NotebookList,
    NotebookSearch,
    NotebookPromote,
    ListReviews,
    ActOnReview,
)
