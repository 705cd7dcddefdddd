"""Chat."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_domain.office.messages import Message
from wuphf_domain.text import Text
from wuphf_store.messages import LAST_ID

router = APIRouter(tags=["chat"])


class NewMessage(Body):
    channel: Text
    content: Text
    tagged: list[Text] = Field(default=[], max_length=200, description="Members to wake, beside any @mention")


class Posted(BaseModel):
    id: int


class Page(BaseModel):
    channel: Text = "general"
    limit: int = Field(default=50, ge=1, le=500)
    since_id: int | None = Field(default=None, ge=0, le=LAST_ID, description="0 is the beginning")
    before_id: int | None = Field(default=None, ge=1, le=LAST_ID)


class Messages(BaseModel):
    messages: list[Message]


@router.post("/messages")
async def post_message(new: NewMessage, command: AsCommand, parts: WithParts) -> Posted:
    return Posted(id=await parts.chat.post(command.origin, command.id, new.channel, new.content, new.tagged))


@router.get("/messages")
async def list_messages(page: Annotated[Page, Query()], parts: WithParts) -> Messages:
    """Oldest first: the first `limit` after `since_id`, or else the newest."""
    return Messages(messages=await parts.chat.read(page.channel, page.limit, page.since_id, page.before_id))
