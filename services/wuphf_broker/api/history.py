"""A file's history, its changes, and going back."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_broker.api.reader import AsReader
from wuphf_broker.reviewing import list_reviews
from wuphf_domain.errors import Conflict, Forbidden
from wuphf_domain.office.reviews import State
from wuphf_domain.text import Text, decode
from wuphf_domain.wiki.history import (
    Audit,
    Diff,
    FileHistory,
    FileVersions,
    ObjectId,
    ReadAudit,
    ReadDiff,
    ReadHistory,
    ReadVersion,
)
from wuphf_domain.wiki.paths import check_page_path, is_markdown
from wuphf_domain.wiki.undoing import delete_page, revert_page
from wuphf_domain.wiki.writes import Written

router = APIRouter(tags=["history"])

# An entry that was turned down or taken back is only a notebook's again.
_ON_SHOW: tuple[State, ...] = ("pending", "in-review", "changes-requested", "approved")


class Revert(Body):
    path: Text = Field(description="Under team/, ending in .md")
    version: ObjectId = Field(description="A version or a commit from the page's history")
    expected_sha: ObjectId | None = Field(
        default=None, description="The ETag that was read. Leave it out for a page that is deleted"
    )
    commit_message: Text = ""


class Deletion(Body):
    path: Text = Field(description="Under team/, ending in .md")
    expected_sha: ObjectId = Field(description="The ETag that was read")
    commit_message: Text = ""


class Deleted(BaseModel):
    path: str
    commit_sha: str


@router.get("/wiki/history")
async def history(question: Annotated[ReadHistory, Query()], parts: WithParts) -> FileHistory:
    """The commits that changed a file, newest first, through renames. A deleted file has one too."""
    return await parts.wiki.history(question.path, question.limit)


@router.get("/wiki/audit")
async def audit(question: Annotated[ReadAudit, Query()], parts: WithParts) -> Audit:
    """The whole wiki's commits, newest first."""
    return await parts.wiki.audit(question)


@router.get("/wiki/version", response_class=PlainTextResponse)
async def read_version(
    question: Annotated[ReadVersion, Query()], reader: AsReader, parts: WithParts
) -> PlainTextResponse:
    """As `/wiki/read`, for a file as it once was. A member gets only an entry that is up for review."""
    if not reader.is_owner:
        proposed = {(each.source_path, each.version) for each in await list_reviews(parts, _ON_SHOW)}
        if (question.path, question.version) not in proposed:
            raise Forbidden("Only the owner can read the wiki's history.")
    file = await parts.wiki.read_version(question.path, question.version)
    body = decode(file.content) if is_markdown(file.path) else file.content
    return PlainTextResponse(body, headers={"ETag": f'"{file.version}"', "Cache-Control": "no-store"})


@router.get("/wiki/diff")
async def diff(question: Annotated[ReadDiff, Query()], parts: WithParts) -> Diff:
    """What changed between two versions of a file; by default, its last change."""
    return await parts.wiki.diff(question)


@router.get("/wiki/files")
async def files(folder: Text, parts: WithParts) -> FileVersions:
    """Every file in a folder, at any depth, with its version."""
    return await parts.wiki.files(folder)


@router.post("/wiki/revert")
async def revert(wish: Revert, command: AsCommand, parts: WithParts) -> Written:
    """Give a page an earlier version again, in a new commit. This also brings back a deleted page."""
    earlier = await parts.wiki.read_version(check_page_path(wish.path), wish.version)
    change = revert_page(command.actor, earlier, wish.expected_sha, wish.commit_message)
    try:
        return (await command.write(parts, change, wish)).written(wish.path)
    except Conflict as conflict:
        if wish.expected_sha or "current_sha" not in conflict.details:
            raise
        raise Conflict(
            f"'{wish.path}' exists, so expected_sha must name the version to replace.", **conflict.details
        ) from None


@router.post("/wiki/delete")
async def delete(wish: Deletion, command: AsCommand, parts: WithParts) -> Deleted:
    """The page stays in history, and a revert brings it back."""
    change = delete_page(command.actor, wish.path, wish.expected_sha, wish.commit_message)
    return Deleted(path=wish.path, commit_sha=(await command.write(parts, change, wish)).commit)
