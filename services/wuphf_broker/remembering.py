"""Chat becomes a source when someone asks: by a route, or by a message that says so."""

from dataclasses import dataclass

from wuphf_broker.parts import Parts
from wuphf_broker.sources import keep
from wuphf_bus.envelope import Origin
from wuphf_domain.errors import TooLarge
from wuphf_domain.ids import derive_id
from wuphf_domain.limits import REMEMBERED_MESSAGES
from wuphf_domain.office.messages import Message
from wuphf_domain.office.remembering import (
    recent_conversation,
    spoken,
    text_to_remember,
    transcript,
)
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.wiki.artifacts import Kept, Source


@dataclass(frozen=True)
class Span:
    channel: str
    last: int
    # With a first message, `last` does not count.
    from_id: int | None
    to_id: int | None


async def remember_span(parts: Parts, origin: Origin, request_id: str, span: Span) -> Kept:
    await _transcript(parts, origin.actor, span)
    # The notice has the same id each time, so a repeat of the request means the same messages.
    notice = await parts.chat.post(
        Origin(SYSTEM), derive_id(request_id, "notice"), span.channel, "Saving messages above to the wiki."
    )
    source = await _transcript(parts, origin.actor, span, before_id=notice)
    return await keep(parts.wiki, origin, request_id, source, derive_id(repr(span))[:12])


async def _transcript(parts: Parts, asked_by: str, span: Span, before_id: int | None = None) -> Source:
    before_id = min(filter(None, (before_id, span.to_id and span.to_id + 1)), default=None)
    since_id = None if span.from_id is None else span.from_id - 1
    messages = await parts.chat.read(span.channel, REMEMBERED_MESSAGES + 1, since_id, before_id)
    if span.from_id and len(messages) > REMEMBERED_MESSAGES:
        raise TooLarge(f"The range holds over {REMEMBERED_MESSAGES} messages, which is the limit.")
    chosen = spoken(messages) if span.from_id else spoken(messages)[-span.last :]
    return transcript((await parts.aggregates.roster()).channel(span.channel), chosen, asked_by)


async def source_as_asked(parts: Parts, request: Message) -> tuple[Source, int]:
    """With the number of its messages."""
    messages = [request]
    if not text_to_remember(request):
        messages = recent_conversation(
            await parts.chat.read(request.channel, 100, before_id=request.id, thread=request.reply_to)
        )
    source = transcript((await parts.aggregates.roster()).channel(request.channel), messages, request.sender)
    return source, len(messages)
