"""Sources: files and chat that become artifacts."""

from typing import Annotated, Self

from fastapi import APIRouter, Query, Request
from pydantic import Field, model_validator

from wuphf_broker import uploads
from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_broker.remembering import Span, remember_span
from wuphf_broker.sources import keep
from wuphf_domain.dates import Date
from wuphf_domain.errors import Invalid
from wuphf_domain.limits import REMEMBERED_MESSAGES, URL_CHARACTERS
from wuphf_domain.office.remembering import RECENT_MESSAGES
from wuphf_domain.text import Text
from wuphf_domain.wiki.artifacts import Kept, Source, SourceName, SourceType
from wuphf_domain.wiki.ingestion import Ingested, Upload
from wuphf_store.messages import LAST_ID

router = APIRouter(tags=["sources"])

_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class NewArtifact(Body):
    source: SourceName
    text: Text
    occurred_at: Date | None = Field(default=None, description="UTC unless it says otherwise")
    title: Text | None = Field(default=None, max_length=1_000)
    file_name: Text | None = Field(default=None, max_length=1_000)
    source_type: SourceType | None = None
    url: Text | None = Field(default=None, max_length=URL_CHARACTERS)


class ChatToRemember(Body):
    channel: Text
    last: int = Field(default=RECENT_MESSAGES, ge=1, le=REMEMBERED_MESSAGES, description="How many messages")
    from_id: int | None = Field(default=None, ge=1, lt=LAST_ID, description="The first message of a range")
    to_id: int | None = Field(default=None, ge=1, lt=LAST_ID, description="The last message to keep")

    @model_validator(mode="after")
    def _one_way_to_start(self) -> Self:
        if self.from_id and "last" in self.model_fields_set:
            raise Invalid("Give either `last` or `from_id`, not both.")
        return self


@router.post("/artifacts")
async def add_artifact(new: NewArtifact, command: AsCommand, parts: WithParts) -> Kept:
    """Keep a source, with its secrets masked. The same text with the same date is kept once."""
    digest = command.digest(new)
    return await keep(parts.wiki, command.origin, command.id, Source(**dict(new)), digest)


@router.post("/ingest", openapi_extra={"requestBody": {"required": True, "content": _BYTES}})
async def ingest(
    upload: Annotated[Upload, Query()], request: Request, command: AsCommand, parts: WithParts
) -> Ingested:
    """Read the file that is the body, and keep what it holds. If none of it can be read, that is an error."""
    if request.headers.get("content-type", "").startswith("multipart/form-data"):
        raise Invalid("Send the file itself as the body, not a form: with curl, --data-binary @FILE.")
    return await uploads.ingest(parts.wiki, command.origin, command.id, upload, await request.body())


@router.post("/remember")
async def remember(chat: ChatToRemember, command: AsCommand, parts: WithParts) -> Kept:
    """Keep a range of a channel's messages, or its last ones. The channel is told."""
    return await remember_span(parts, command.origin, command.id, Span(**dict(chat)))
