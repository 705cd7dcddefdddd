"""Finding an event's chain on the streams: back to its first event, then forward to the present.

There is no index to keep or to rebuild, and the cost follows how much has happened since the chain began.
"""

from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import timedelta

from wuphf_bus.bus import Bus
from wuphf_bus.causes import Chain, is_first, names_of
from wuphf_bus.envelope import Envelope
from wuphf_bus.past import Event, Marks, heads, marks_at, newest_first, oldest_first
from wuphf_bus.streams import DEAD, OFFICE, WIKI
from wuphf_domain.errors import Invalid, NotFound
from wuphf_domain.office.messages import MessagePosted, chat_subject
from wuphf_domain.text import one_line

_SHORTEST_ID = 7
# An event gets its time a moment before its place in the stream.
_DISORDER = timedelta(seconds=1)
# A request that is no event itself may have several first effects, which come close together.
_SIBLINGS = timedelta(seconds=10)


async def find_chain(bus: Bus, typed: str) -> tuple[Chain, Envelope]:
    """By a message's number, or the start of any other id. With the event that is meant."""
    now = await heads(bus, (OFFICE, WIKI, DEAD))
    if message := await _message(bus, typed, now):
        meant = message.envelope
        earlier = newest_first(bus, {**await marks_at(bus, meant.time, now), OFFICE: message.sequence})
    else:
        meant = await _named(earlier := newest_first(bus, now), typed)
    first = meant
    while not is_first(first) and (event := await anext(earlier, None)):
        if event.envelope.correlationid == meant.correlationid:
            first = event.envelope
    start = first.time - (_DISORDER if first.correlationid in names_of(first) else _SIBLINGS)
    chain = Chain(meant.correlationid)
    async for event in oldest_first(bus, await marks_at(bus, start, now), now):
        chain.offer(event)
    return chain, meant


async def _message(bus: Bus, typed: str, now: Marks) -> Event | None:
    if not (typed.isascii() and typed.isdigit() and len(typed) < 19 and 0 < int(typed) <= now[OFFICE]):
        return None
    with suppress(Invalid):
        return await bus.at(chat_subject("*"), MessagePosted, int(typed))
    return None


async def _named(events: AsyncIterator[Event], typed: str) -> Envelope:
    if len(typed) < _SHORTEST_ID:
        if typed.isdigit():
            raise NotFound(f"There is no message {typed}.")
        raise Invalid(f"Give a message's number, or at least {_SHORTEST_ID} characters of another id.")
    async for event in events:
        if any(name.startswith(typed) for name in (*names_of(event.envelope), event.envelope.correlationid)):
            return event.envelope
    raise NotFound(f"No message, turn, commit or event has the id '{one_line(typed, 80)}'.")
