"""Reading what the streams hold, forwards or backwards, with several of them merged by time."""

from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Recorded, unseal
from wuphf_bus.following import follow
from wuphf_bus.stand_ins import is_restated
from wuphf_domain.errors import Invalid
from wuphf_domain.payloads import Payload

Event = Recorded[Payload]
# By stream, a sequence.
Marks = Mapping[str, int]

_BLOCK = 500


async def heads(bus: Bus, streams: Iterable[str]) -> Marks:
    return {stream: await bus.head(stream) for stream in streams}


async def marks_at(bus: Bus, moment: datetime, through: Marks) -> Marks:
    """In each stream, the sequence after which the events from that moment on stand."""

    async def bisect(stream: str) -> int:
        low, high = 0, through[stream]
        while low < high:
            event = await first_after(bus, stream, middle := (low + high) // 2)
            if event and event.sequence <= high and event.envelope.time < moment:
                low = event.sequence
            else:
                high = middle
        return low

    return {stream: await bisect(stream) for stream in through}


async def first_after(bus: Bus, stream: str, after: int) -> Event | None:
    """What cannot be read is passed over, and so is what a purge has restated, whose time is out of order."""
    while stored := await bus.stored_after(stream, after):
        after = stored.seq or 0
        with suppress(Invalid):
            if not is_restated(stored.headers):
                return unseal(stored.data or b"", Payload, after)
    return None


def oldest_first(bus: Bus, after: Marks, through: Marks) -> AsyncIterator[Event]:
    return _merged([_between(bus, stream, after.get(stream, 0), through[stream]) for stream in through], min)


def newest_first(bus: Bus, through: Marks) -> AsyncIterator[Event]:
    """NATS delivers only forwards, so this reads a block at a time."""

    async def backwards(stream: str) -> AsyncIterator[Event]:
        for end in range(through[stream], 0, -_BLOCK):
            for event in reversed([each async for each in _between(bus, stream, max(0, end - _BLOCK), end)]):
                yield event

    return _merged(list(map(backwards, through)), max)


async def _between(bus: Bus, stream: str, after: int, through: int) -> AsyncIterator[Event]:
    async def has_more(position: int) -> bool:
        # Events may have expired or been erased, and a read that brings nothing may only be slow.
        stored = await bus.stored_after(stream, position) if position < through else None
        return stored is not None and (stored.seq or 0) <= through

    if await has_more(after):
        async with follow(bus, stream, after) as follower:
            while await has_more(follower.position):
                for event in (await follower.read()).events:
                    if event.sequence <= through:
                        yield event


async def _merged(sources: list[AsyncIterator[Event]], choose: Callable[..., Any]) -> AsyncIterator[Event]:
    upcoming = {source: event for source in sources if (event := await anext(source, None))}
    while upcoming:
        chosen = choose(upcoming, key=lambda source: upcoming[source].envelope.time)
        yield upcoming.pop(chosen)
        if event := await anext(chosen, None):
            upcoming[chosen] = event
