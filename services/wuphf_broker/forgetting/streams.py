"""Finding what is to be forgotten in the streams, and erasing it there."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from wuphf_bus import erasing
from wuphf_bus.bodies import BODIES
from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Recorded, unseal
from wuphf_bus.erasing import Stored
from wuphf_bus.replies import REPLY_HEADER
from wuphf_bus.requests import respond
from wuphf_bus.stand_ins import RESTATED_HEADER, is_restated
from wuphf_bus.streams import DEAD, LIVE, OFFICE, STREAMS, WIKI, WORK
from wuphf_domain.errors import Invalid, NotFound, Unavailable
from wuphf_domain.forgetting.eraser import Eraser
from wuphf_domain.forgetting.purges import STAND_INS, Place, StandIn
from wuphf_domain.office.messages import MessagePosted
from wuphf_domain.operations import DeadLetter
from wuphf_domain.payloads import Payload
from wuphf_domain.text import one_line
from wuphf_domain.wiki.writes import WikiWork

_NAMES = [str(stream.name) for stream in STREAMS]
_KINDS = {WIKI: "announcement", WORK: "queued work", LIVE: "live output", DEAD: "dead letter"}
_EVENT_KINDS = {"work": "task", "agent": "turn", "tool": "tool call", "review": "review"}
_PATIENCE_SECONDS = 20


class Hit(NamedTuple):
    stored: Stored
    kind: str
    name: str
    # What is kept of it, if anything.
    redacted: Recorded[Payload] | None = None
    is_target: bool = False


async def find(bus: Bus, eraser: Eraser) -> list[Hit]:
    """Changes nothing. It raises if the text cannot be taken out of some event."""
    hits = []
    for stream in _NAMES:
        async for stored in erasing.stored_in(bus, stream):
            body = stored.data
            with suppress(NotFound):
                body = await bus.bodies.unpack(body)
            if hit := _event(stored, eraser) if stream == OFFICE else await _other(bus, stored, body, eraser):
                hits.append(hit)
            # The broker goes on serving meanwhile.
            await asyncio.sleep(0)
    async for subject, sequences, body in erasing.stored_bodies(bus):
        if await _holds(bus, body, eraser, eraser.taints):
            hits += [Hit(Stored(BODIES, each, subject, {}, b""), "large body", subject) for each in sequences]
    return hits


def places_of(hits: Sequence[Hit]) -> list[Place]:
    news = (hit for hit in hits if not is_restated(hit.stored.headers))
    counts = Counter((hit.kind, hit.name, hit.is_target or not hit.redacted) for hit in news)
    return [
        Place(kind=kind, name=name, count=count, is_whole=is_whole)
        for (kind, name, is_whole), count in counts.items()
    ]


async def erase(bus: Bus, eraser: Eraser, hits: Sequence[Hit]) -> None:
    """What is to be kept is stored first, so a crash at any point loses nothing."""
    events = [hit for hit in hits if hit.stored.stream == OFFICE]
    if not await _soon(lambda: erasing.are_handled(bus, [hit.stored for hit in events])):
        raise Unavailable("The office is still acting on an event that holds it. Purge again shortly.")
    by_subject = defaultdict(list)
    for hit in events:
        if hit.redacted and not is_restated(hit.stored.headers):
            subject = hit.redacted.payload.subject
            await erasing.stand_in_for(bus, subject, hit.redacted.sequence, _sealed(hit.redacted))
        by_subject[hit.redacted.payload.subject if hit.redacted else hit.stored.subject].append(hit)
    for subject, found in by_subject.items():
        await _restate_last(bus, subject, {hit.stored.sequence: hit for hit in found}, eraser)
    # Work that is under way is let finish, and the next look finds what it has made.
    await _soon(lambda: _are_done(bus, [hit.stored for hit in hits if hit.stored.stream == WORK]))
    for hit in hits:
        stream, sequence = hit.stored.stream, hit.stored.sequence
        if stream == WORK and hit.redacted and await erasing.stored_at(bus, stream, sequence):
            await erasing.requeue(bus, hit.stored, _sealed(hit.redacted))
        elif stream == WORK and (asker := (hit.stored.headers or {}).get(REPLY_HEADER)):
            await respond(bus, asker, Unavailable("A purge has dropped this work."))
        await erasing.erase(bus, stream, sequence)


def _event(stored: Stored, eraser: Eraser) -> Hit | None:
    may_be_target = _first_sequence(stored) == eraser.erasure.message_id or stored.subject.startswith(
        STAND_INS
    )
    if not may_be_target and not eraser.may_change(_text(stored.data)):
        return None
    try:
        event = unseal(stored.data, Payload, stored.sequence)
        if isinstance(stand_in := event.payload, StandIn):
            event = unseal(stand_in.sealed.encode(), Payload, stand_in.sequence)
    except Invalid:
        return Hit(stored, "unreadable event", stored.subject) if eraser.spans(_text(stored.data)) else None
    payload, erasure = event.payload, eraser.erasure
    _, family, *rest = payload.subject.split(".")
    kind, name, is_target = _EVENT_KINDS.get(family, "event"), ".".join(rest) or family, False
    redacted = eraser.payload(payload)
    if isinstance(payload, MessagePosted):
        kind, name = "message", f"{event.sequence} in #{payload.channel}: {one_line(payload.content, 60)}"
        if is_target := erasure.message_id == _first_sequence(stored, event):
            redacted = payload.model_copy(update={"content": eraser.mark})
    return None if redacted == payload else Hit(stored, kind, name, _with(event, redacted), is_target)


async def _other(bus: Bus, stored: Stored, body: bytes, eraser: Eraser) -> Hit | None:
    kind = _KINDS.get(stored.stream, "prompt")
    if stored.stream == WORK:
        with suppress(Invalid):
            # Its author may have been told that it will still take effect.
            write = unseal(body, WikiWork)
            redacted = eraser.payload(write.payload)
            return (
                None
                if redacted == write.payload
                else Hit(stored, kind, stored.subject, _with(write, redacted))
            )
    taints = eraser.taints if stored.stream in (WORK, DEAD, WIKI) else eraser.may_taint
    # Every turn has one, and its id tells a person nothing.
    name = "of a turn" if kind == "prompt" else stored.subject
    return Hit(stored, kind, name) if await _holds(bus, body, eraser, taints) else None


async def _holds(bus: Bus, body: bytes, eraser: Eraser, taints: Callable[[str], bool]) -> bool:
    """Bytes travel as base64, so a message is opened if it can be."""
    try:
        payload = unseal(body, Payload).payload
    except Invalid:
        return taints(_text(body))
    if isinstance(payload, DeadLetter):
        with suppress(NotFound):
            if await _holds(bus, await bus.bodies.unpack(payload.body), eraser, taints):
                return True
    fields = payload.model_dump()
    return bool(eraser.record(fields, lambda text: eraser.mark if taints(text) else text) != fields)


async def _restate_last(bus: Bus, subject: str, hits: dict[int, Hit], eraser: Eraser) -> None:
    """Also when the last holds nothing: the new sequence tells those who keep a fold to read again."""
    if (sequence := await bus.last_sequence(subject)) and (
        last := await erasing.stored_at(bus, OFFICE, sequence)
    ):
        hit = hits.get(last.sequence) or _event(last, eraser)
        if not hit or hit.redacted:
            sealed = _sealed(hit.redacted) if hit and hit.redacted else last.data
            await erasing.restate(bus, subject, _first_sequence(last), last.sequence, sealed)


def _first_sequence(stored: Stored, event: Recorded[Payload] | None = None) -> int:
    """The one under which the event came, whether this is itself, its stand-in or its restatement."""
    return int(stored.headers.get(RESTATED_HEADER) or (event or stored).sequence)


async def _are_done(bus: Bus, work: Sequence[Stored]) -> bool:
    return not any([await erasing.stored_at(bus, WORK, each.sequence) for each in work])


async def _soon(is_so: Callable[[], Awaitable[bool]]) -> bool:
    deadline = asyncio.get_running_loop().time() + _PATIENCE_SECONDS
    while not await is_so():
        if asyncio.get_running_loop().time() > deadline:
            return False
        await asyncio.sleep(0.1)
    return True


def _with(event: Recorded[Payload], payload: Payload) -> Recorded[Payload]:
    return Recorded(event.sequence, event.envelope.model_copy(update={"data": payload}), payload)


def _sealed(event: Recorded[Payload]) -> bytes:
    return event.envelope.sealed()


def _text(body: bytes) -> str:
    return body.decode(errors="surrogateescape")
