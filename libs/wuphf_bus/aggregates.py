"""Commands on the office's aggregates: read the subject, decide, and append at the expected sequence."""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from typing import TypeVar

from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Origin
from wuphf_bus.faults import Raced
from wuphf_domain.errors import Invalid
from wuphf_domain.office.desk import Desk, DeskEvent, Turn, desk_subject
from wuphf_domain.office.roster import ROSTER_SUBJECT, Roster, RosterEvent, evolve
from wuphf_domain.office.steps import ToolCalled, tool_subject
from wuphf_domain.payloads import Payload

D = TypeVar("D", bound=DeskEvent)


class Aggregates:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._folded = (Roster(), 0)

    async def roster(self) -> Roster:
        return (await self._fold_roster())[0]

    async def change_roster(self, decide: Callable[[Roster], RosterEvent | None], origin: Origin) -> Roster:
        while True:
            roster, sequence = await self._fold_roster()
            if (event := decide(roster)) is None:
                return roster
            with suppress(Raced):
                await self._bus.append(event, origin, expect=sequence)
                return evolve(roster, event)

    async def desk(self, agent: str) -> Desk:
        return (await self._last_desk(agent))[0]

    async def change_desk(
        self, agent: str, decide: Callable[[Desk], D | None], origin: Callable[[D], Origin]
    ) -> tuple[Desk, D | None]:
        """The desk afterwards, and the event if there was one."""
        while True:
            desk, sequence = await self._last_desk(agent)
            if (event := decide(desk)) is None:
                return desk, None
            with suppress(Raced):
                await self._bus.append(event, origin(event), expect=sequence)
                return event.desk, event

    async def tool_calls(self, agent: str, turn: Turn) -> list[ToolCalled]:
        """What a turn has done, in all its attempts."""
        calls = await self._bus.history(tool_subject(agent), ToolCalled, after=turn.wake.last_message)
        return [call.payload for call in calls if call.payload.turn_id == turn.id]

    async def _fold_roster(self) -> tuple[Roster, int]:
        roster, sequence = self._folded
        if (last := await self._bus.last_sequence(ROSTER_SUBJECT)) > sequence:
            history = await self._bus.history(ROSTER_SUBJECT, Payload, after=sequence)
            events = [e.payload for e in history if e.sequence <= last and isinstance(e.payload, RosterEvent)]
            roster, sequence = self._folded = (reduce(evolve, events, roster), last)
        return roster, sequence

    async def _last_desk(self, agent: str) -> tuple[Desk, int]:
        subject = desk_subject(agent)
        try:
            last = await self._bus.last(subject, DeskEvent)
            sequence = last.sequence if last else 0
        except Invalid:
            # Someone has published junk there. The last event that can be read still stands.
            sequence = await self._bus.last_sequence(subject)
            last = next(reversed(await self._bus.history(subject, DeskEvent)), None)
        return last.payload.desk if last else Desk(agent=agent), sequence
