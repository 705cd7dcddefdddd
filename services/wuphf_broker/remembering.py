"""Chat becomes a source when someone asks: by a route, or by a message that says so."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wuphf_broker.sources import keep
from wuphf_bus.consumers import Durable, consume, singly
from wuphf_bus.envelope import Origin, Recorded
from wuphf_domain.errors import KeyReused, Refusal, TooLarge
from wuphf_domain.ids import derive_id
from wuphf_domain.limits import REMEMBERED_MESSAGES
from wuphf_domain.office.messages import Message, MessagePosted
from wuphf_domain.office.remembering import (
    confirmation,
    recent_conversation,
    spoken,
    text_to_remember,
    transcript,
)
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.wiki.artifacts import Kept, Source

if TYPE_CHECKING:
    # One of the parts, the health check, imports this module.
    from wuphf_broker.parts import Parts

REQUESTS_TO_REMEMBER = Durable("rememberer", "office.chat.*", MessagePosted, batch=64)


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


async def remember_when_asked(parts: Parts) -> None:
    async def on_message(event: Recorded[MessagePosted]) -> None:
        if text_to_remember(event.payload) is None:
            return
        request = event.payload.recorded(event.sequence, event.envelope.time)
        cause = derive_id("remember", event.envelope.id, event.sequence)
        try:
            answer = await _remember(parts, event.envelope.effect_by(request.sender), cause, request)
        except Refusal as refusal:
            answer = f"Nothing was saved. {refusal.message}"
        # An earlier delivery has answered in other words.
        with suppress(KeyReused):
            await parts.chat.post(event.envelope.effect_by(SYSTEM), cause, request.channel, answer)

    await consume(parts.bus, REQUESTS_TO_REMEMBER, singly(on_message))


async def _remember(parts: Parts, origin: Origin, write_id: str, request: Message) -> str:
    messages = [request]
    if not text_to_remember(request):
        messages = recent_conversation(await parts.chat.read(request.channel, 100, before_id=request.id))
    source = transcript((await parts.aggregates.roster()).channel(request.channel), messages, request.sender)
    return confirmation(await keep(parts.wiki, origin, write_id, source), len(messages))
