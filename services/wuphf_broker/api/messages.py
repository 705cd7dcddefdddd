"""Chat."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_domain.office.messages import Message, Thread
from wuphf_domain.office.roster import OWNER
from wuphf_domain.operations import Done
from wuphf_domain.text import Text
from wuphf_store.messages import LAST_ID

router = APIRouter(tags=["chat"])

_Mark = Annotated[str, Field(pattern=r"^[^:]+:[0-9]{1,18}$")]


class NewMessage(Body):
    channel: Text
    content: Text
    tagged: list[Text] = Field(default=[], max_length=200, description="Members to wake, beside any @mention")
    reply_to: int | None = Field(default=None, ge=1, le=LAST_ID, description="A message of the same channel")


class NewReaction(Body):
    channel: Text
    message_id: int = Field(ge=1, le=LAST_ID)
    emoji: Text
    remove: bool = False


class Posted(BaseModel):
    id: int


class Page(BaseModel):
    channel: Text = "general"
    limit: int = Field(default=50, ge=1, le=500)
    since_id: int | None = Field(default=None, ge=0, le=LAST_ID, description="0 is the beginning")
    before_id: int | None = Field(default=None, ge=1, le=LAST_ID)
    thread_id: int | None = Field(default=None, ge=0, le=LAST_ID, description="0 leaves out all replies")


class Threads(BaseModel):
    threads: list[Thread]


class Messages(BaseModel):
    messages: list[Message]


class Unread(BaseModel):
    unread: dict[str, int]


@router.post("/messages")
async def post_message(new: NewMessage, command: AsCommand, parts: WithParts) -> Posted:
    """One that starts with a slash is a command, which the office answers in the channel."""
    await parts.chat.backlog.check_room()
    return Posted(
        id=await parts.chat.post(
            command.origin, command.id, new.channel, new.content, new.tagged, new.reply_to
        )
    )


@router.get("/messages")
async def list_messages(page: Annotated[Page, Query()], parts: WithParts) -> Messages:
    """Oldest first: the first `limit` after `since_id`, or else the newest."""
    return Messages(
        messages=await parts.chat.read(
            page.channel, page.limit, page.since_id, page.before_id, page.thread_id
        )
    )


@router.get("/threads")
async def list_threads(
    parts: WithParts, channel: Text = "general", limit: Annotated[int, Query(ge=1, le=500)] = 50
) -> Threads:
    """The latest to have had a reply first."""
    return Threads(threads=await parts.chat.threads(channel, limit))


@router.get("/unread")
async def count_unread(
    parts: WithParts, seen: Annotated[list[_Mark] | None, Query(max_length=1_000)] = None
) -> Unread:
    """By channel, up to 100, others' messages after the last one `seen`, which is given as `general:12`."""
    marks = {channel: int(last) for channel, _, last in (each.partition(":") for each in seen or ())}
    return Unread(unread=await parts.chat.unread(marks, OWNER))


@router.post("/reactions")
async def react(new: NewReaction, command: AsCommand, parts: WithParts) -> Done:
    await parts.chat.react(
        command.origin, command.id, new.channel, new.message_id, new.emoji, remove=new.remove
    )
    return Done()
