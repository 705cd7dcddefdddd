"""Reading ahead of the waker when chat is behind, so that a burst costs a desk one event."""

from datetime import UTC, datetime, timedelta
from itertools import dropwhile, takewhile
from typing import TypeGuard

from wuphf_broker.durables import WAKES
from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Recorded
from wuphf_bus.following import follow
from wuphf_bus.streams import OFFICE
from wuphf_domain.office.commands import command_in
from wuphf_domain.office.messages import MessagePosted
from wuphf_domain.payloads import Payload

Posted = Recorded[MessagePosted]

# A message this old may have others waiting behind it.
_BEHIND = timedelta(seconds=0.25)


class Bursts:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        # All chat after some message that has been handled, as far as it has been read.
        self._ahead: list[Recorded[Payload]] = []
        self._read_after = 0

    async def run_from(self, first: Posted) -> list[Posted]:
        """It, and the plain messages that directly follow it in the same channel."""

        def continues(event: Recorded[Payload]) -> TypeGuard[Posted]:
            message = event.payload
            is_plain = isinstance(message, MessagePosted) and not (message.reply_to or command_in(message))
            return is_plain and message.subject == first.payload.subject

        if datetime.now(UTC) - first.envelope.time < _BEHIND:
            return [first]
        self._ahead = list(dropwhile(lambda event: event.sequence <= first.sequence, self._ahead))
        if not self._ahead or first.sequence < self._read_after:
            self._ahead = await self._read(first.sequence)
        self._read_after = first.sequence
        return [first, *filter(continues, takewhile(continues, self._ahead))]

    async def _read(self, after: int) -> list[Recorded[Payload]]:
        if await self._bus.last_sequence(WAKES.subject) <= after:
            return []
        async with follow(self._bus, OFFICE, after, WAKES.subject) as follower:
            return (await follower.read()).events
