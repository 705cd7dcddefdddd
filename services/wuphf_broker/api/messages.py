"""Chat."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_broker.api.reader import AsReader
from wuphf_domain.errors import Forbidden
from wuphf_domain.office.commands import is_command
from wuphf_domain.office.messages import Message, Thread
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
async def post_message(new: NewMessage, command: AsCommand, reader: AsReader, parts: WithParts) -> Posted:
    """One that starts with a slash is a command, which the office answers in the channel."""
    await reader.channel(new.channel)
    if reader.guest and is_command(new.content):
        raise Forbidden("Commands are the owner's. To say it as text, put it in `backticks`.")
    await parts.chat.backlog.check_room()
    return Posted(
        id=await parts.chat.post(
            command.origin, command.id, new.channel, new.content, new.tagged, new.reply_to
        )
    )


@router.get("/messages")
async def list_messages(page: Annotated[Page, Query()], reader: AsReader, parts: WithParts) -> Messages:
    """Oldest first: the first `limit` after `since_id`, or else the newest."""
    return Messages(
        messages=await parts.chat.read(
            await reader.channel(page.channel),
            page.limit,
            page.since_id,
            page.before_id,
            page.thread_id,
            only_shared=not reader.is_owner,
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
    reader: AsReader, parts: WithParts, seen: Annotated[list[_Mark] | None, Query(max_length=1_000)] = None
) -> Unread:
    """By channel, up to 100, others' messages after the last one `seen`, which is given as `general:12`."""
    marks = {channel: int(last) for channel, _, last in (each.partition(":") for each in seen or ())}
    unread = await parts.chat.unread(marks, reader.actor)
    return Unread(unread={slug: count for slug, count in unread.items() if reader.sees_channel(slug)})


@router.post("/reactions")
async def react(new: NewReaction, command: AsCommand, reader: AsReader, parts: WithParts) -> Done:
    await reader.channel(new.channel)
    await parts.chat.react(
        command.origin, command.id, new.channel, new.message_id, new.emoji, remove=new.remove
    )
    return Done()
