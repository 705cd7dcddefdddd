"""Notebooks, reviews and the archive."""

from typing import Annotated

from fastapi import APIRouter, BackgroundTasks, Query, Request
from fastapi.responses import PlainTextResponse
from pydantic import AliasChoices, BaseModel, Field, field_validator

from wuphf_broker import archiving
from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, Command, WithParts
from wuphf_broker.parts import Parts
from wuphf_broker.readership import last_known, note_read, promotion_hints
from wuphf_broker.reviewing import act_on_review, list_reviews, request_review
from wuphf_domain.ids import derive_id
from wuphf_domain.office import reviews
from wuphf_domain.office.reviews import Review, State
from wuphf_domain.text import Slug, Text, decode
from wuphf_domain.wiki.hints import Hint
from wuphf_domain.wiki.notebooks import EVERY_NOTEBOOK, entry_path, shelf_of, write_entry
from wuphf_domain.wiki.readership import ArchiveSwept, LastKnown
from wuphf_domain.wiki.search import Document, Found, QueryText, SearchQuery
from wuphf_domain.wiki.writes import PageMode, Written

router = APIRouter(tags=["notebooks"])


class Versioned(Body):
    expected_sha: str | None = Field(
        default=None, pattern='^"?[0-9a-fA-F]{40}"?$', description="The ETag that was read"
    )

    @field_validator("expected_sha")
    @classmethod
    def _bare(cls, sent: str | None) -> str | None:
        return sent and sent.strip('"').lower()


class EntryWrite(Versioned):
    path: Text = Field(description="agents/you/notebook/NAME.md, or only NAME.md")
    content: Text
    mode: PageMode = "create"
    commit_message: Text = ""


class EntrySearch(BaseModel):
    q: QueryText
    slug: Slug = EVERY_NOTEBOOK
    k: int = Field(default=10, ge=1, le=100)


class Entries(BaseModel):
    entries: list[Document]


class Hints(BaseModel):
    hints: list[Hint]


class Promotion(Body):
    source_path: Text
    target_wiki_path: Text
    rationale: Text
    reviewer_slug: Text | None = Field(default=None, description="A member; the lead if left out")
    my_slug: str = Field(default="", exclude=True, description="Ignored: the token says who acts")


class Submitted(BaseModel):
    promotion_id: str
    reviewer_slug: str
    state: State
    human_only: bool


class Reviews(BaseModel):
    reviews: list[Review]


class Remark(Body):
    rationale: Text = Field(default="", validation_alias=AliasChoices("rationale", "body"))
    actor_slug: str = Field(default="", description="Ignored: the token says who acts")


class Approval(Remark, Versioned):
    pass


class Resubmission(Remark):
    target_wiki_path: Text | None = Field(default=None, description="Another target than before")


class Restoration(Body):
    path: Text = Field(description="The stub's path, where the page was")


@router.post("/notebook/write")
async def write_notebook_entry(entry: EntryWrite, command: AsCommand, parts: WithParts) -> Written:
    """Only in the caller's own notebook."""
    write = write_entry(
        command.actor, entry.path, entry.content, entry.mode, entry.commit_message, entry.expected_sha
    )
    if command.is_repeatable:
        write = write.model_copy(update={"request_digest": derive_id(entry.model_dump_json())[:12]})
    return (await parts.wiki.write(command.origin, command.id, write)).written(write.changes[0].path)


@router.get("/notebook/read", response_class=PlainTextResponse)
async def read_notebook_entry(
    path: Text, request: Request, afterwards: BackgroundTasks, parts: WithParts
) -> PlainTextResponse:
    """An entry's text. Its version is the `ETag`."""
    file = await parts.wiki.read(entry_path(request.state.actor, path))
    afterwards.add_task(note_read, parts, request.state.actor, file.path)
    headers = {"ETag": f'"{file.version}"', "Cache-Control": "no-store"}
    return PlainTextResponse(decode(file.content), headers=headers)


@router.get("/notebook/list")
async def list_notebook_entries(parts: WithParts, slug: Slug = EVERY_NOTEBOOK) -> Entries:
    return Entries(entries=await parts.wiki.catalog(["notebook"], shelf_of(slug)))


@router.get("/notebook/search")
async def search_notebooks(search: Annotated[EntrySearch, Query()], parts: WithParts) -> Found:
    query = SearchQuery(q=search.q, k=search.k, type=["notebook"], under=shelf_of(search.slug))
    return await parts.search.find(query)


@router.get("/notebook/hints")
async def list_promotion_hints(parts: WithParts) -> Hints:
    """Entries that others have had a use for in the last seven days, the most wanted first."""
    return Hints(hints=await promotion_hints(parts))


@router.post("/notebook/promote")
async def promote_entry(new: Promotion, command: AsCommand, parts: WithParts) -> Submitted:
    """Ask for a review of one of the caller's entries. Nothing is copied until it is approved."""
    review = await request_review(
        parts,
        command.origin,
        command.id,
        new.source_path,
        new.target_wiki_path,
        new.rationale,
        new.reviewer_slug,
    )
    return Submitted(promotion_id=review.id, **dict(review))


@router.get("/review/list")
async def list_all_reviews(parts: WithParts, scope: Slug = "all") -> Reviews:
    """Oldest first. `scope` is `all`, or the slug of an author or a reviewer."""
    found = await list_reviews(parts)
    return Reviews(reviews=[each for each in found if scope in ("all", each.source_slug, each.reviewer_slug)])


@router.post("/review/{review_id}/approve")
async def approve_review(
    review_id: Slug, command: AsCommand, parts: WithParts, approval: Approval | None = None
) -> Review:
    """Answers once the page has landed. If it cannot, the answer is 409 and changes are requested."""
    version = approval.expected_sha if approval else None
    return await _act(parts, command, review_id, "approve", approval, version_read=version)


@router.post("/review/{review_id}/request-changes")
async def request_changes(review_id: Slug, remark: Remark, command: AsCommand, parts: WithParts) -> Review:
    return await _act(parts, command, review_id, "request-changes", remark)


@router.post("/review/{review_id}/reject")
async def reject_review(
    review_id: Slug, command: AsCommand, parts: WithParts, remark: Remark | None = None
) -> Review:
    """By its author, this withdraws it."""
    return await _act(parts, command, review_id, "reject", remark)


@router.post("/review/{review_id}/resubmit")
async def resubmit_review(
    review_id: Slug, command: AsCommand, parts: WithParts, again: Resubmission | None = None
) -> Review:
    """Submit the entry as it stands now."""
    target = again.target_wiki_path if again else None
    return await _act(parts, command, review_id, "resubmit", again, new_target=target)


@router.post("/review/{review_id}/comment")
async def comment_on_review(review_id: Slug, remark: Remark, command: AsCommand, parts: WithParts) -> Review:
    return await _act(parts, command, review_id, "comment", remark)


@router.get("/wiki/readership")
async def readership(path: Text, parts: WithParts) -> LastKnown:
    """Who last wrote a page and who last read it. Asking is not a read."""
    return await last_known(parts, path)


@router.post("/wiki/archive/sweep")
async def sweep_archive(command: AsCommand, parts: WithParts) -> ArchiveSwept:
    """Archive now what the daily sweep would. The answer names the first 100 pages."""
    return await archiving.sweep(parts, command.origin, command.id)


@router.post("/wiki/archive/restore")
async def restore_page(page: Restoration, command: AsCommand, parts: WithParts) -> Written:
    """The commit is the caller's, so the page is not archived again."""
    return await archiving.restore(parts, command.origin, command.id, page.path)


async def _act(
    parts: Parts,
    command: Command,
    review_id: str,
    action: reviews.Command,
    remark: Remark | None,
    **more: str | None,
) -> Review:
    note = remark.rationale if remark else ""
    return await act_on_review(parts, command.origin, command.id, review_id, action, note, **more)
