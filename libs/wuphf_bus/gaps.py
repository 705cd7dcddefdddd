"""Filling the gaps that a purge has left in the office's stream, for one who reads it in order."""

from contextlib import suppress

from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Recorded, unseal
from wuphf_domain.errors import Invalid
from wuphf_domain.forgetting.purges import STAND_INS, StandIn
from wuphf_domain.payloads import Payload


class Gaps:
    def __init__(self, bus: Bus, *, is_whole_office: bool) -> None:
        self._bus = bus
        # In any other reading, a gap is only what was filtered out or has expired.
        self._has_stand_ins = is_whole_office
        self._stand_ins: dict[int, str] = {}
        self._read_through = 0

    async def between(self, after: int, before: int) -> list[Recorded[Payload]]:
        if not self._has_stand_ins:
            return []
        # A stand-in comes after its event, and is stored before that is erased.
        for found in await self._bus.history(f"{STAND_INS}>", StandIn, max(after, self._read_through)):
            self._stand_ins[found.payload.sequence] = found.payload.sealed
            self._read_through = found.sequence
        events = []
        for sequence in range(after + 1, before):
            with suppress(KeyError, Invalid):
                events.append(unseal(self._stand_ins.pop(sequence).encode(), Payload, sequence))
        return events
