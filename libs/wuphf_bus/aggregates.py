"""Commands on the office's aggregates: read the subject, decide, and append at the expected sequence."""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from typing import TypeVar

from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Origin
from wuphf_bus.faults import Raced
from wuphf_bus.sharing import SharedRead
from wuphf_domain.errors import Invalid, NotFound
from wuphf_domain.office.controls import CONTROLS_SUBJECT, Controls, ControlsChanged
from wuphf_domain.office.desk import Desk, DeskEvent, Turn, desk_subject
from wuphf_domain.office.handbook import HANDBOOK_SUBJECT, Handbook, HandbookChanged
from wuphf_domain.office.roster import ROSTER_SUBJECT, Roster, RosterEvent, evolve
from wuphf_domain.office.steps import ToolCalled, tool_subject
from wuphf_domain.payloads import Payload
from wuphf_domain.text import one_line
from wuphf_domain.work.requests import Request, RequestChanged
from wuphf_domain.work.subjects import REMEMBERED_COMMANDS, numbered, work_subject
from wuphf_domain.work.tasks import Task, TaskChanged, task_of_thread

E = TypeVar("E", bound=Payload)
D = TypeVar("D", bound=DeskEvent)


class Aggregates:
    """The roster is folded from its events. Each of the others stands whole in its last event."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._folded = (Roster(), 0)
        # Every message asks for it.
        self._fold_roster = SharedRead(self._fold_new_events)

    async def latest(self, subject: str, kind: type[E]) -> tuple[E | None, int]:
        """With the subject's last sequence."""
        try:
            last = await self._bus.last(subject, kind)
            sequence = last.sequence if last else 0
        except Invalid:
            # Someone has published junk there. The last event that can be read still stands.
            sequence = await self._bus.last_sequence(subject)
            last = next(reversed(await self._bus.history(subject, kind)), None)
        return last.payload if last else None, sequence

    async def amend(
        self, subject: str, kind: type[E], decide: Callable[[E | None], E | None], origin: Origin
    ) -> E | None:
        """The last event afterwards."""
        while True:
            last, sequence = await self.latest(subject, kind)
            if (event := decide(last)) is None:
                return last
            with suppress(Raced):
                await self._bus.append(event, origin, expect=sequence)
                return event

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
        return (await self.desk_at(agent))[0]

    async def desk_at(self, agent: str) -> tuple[Desk, int]:
        last, sequence = await self.latest(desk_subject(agent), DeskEvent)
        return last.desk if last else Desk(agent=agent), sequence

    async def change_desk(
        self, agent: str, decide: Callable[[Desk], D | None], origin: Origin | Callable[[D], Origin]
    ) -> tuple[Desk, int | None]:
        """The desk afterwards, and the sequence of the event if there was one."""
        while True:
            desk, sequence = await self.desk_at(agent)
            if (event := decide(desk)) is None:
                return desk, None
            with suppress(Raced):
                cause = origin if isinstance(origin, Origin) else origin(event)
                return event.desk, await self._bus.append(event, cause, expect=sequence)

    async def tool_calls(self, agent: str, turn: Turn) -> list[ToolCalled]:
        """What a turn has done, in all its attempts."""
        calls = await self._bus.history(tool_subject(agent), ToolCalled, after=turn.wake.begun_after or 0)
        return [call.payload for call in calls if call.payload.turn_id == turn.id]

    async def controls(self) -> Controls:
        return _controls((await self.latest(CONTROLS_SUBJECT, ControlsChanged))[0])

    async def change_controls(
        self, decide: Callable[[Controls], ControlsChanged | None], origin: Origin
    ) -> Controls:
        last = await self.amend(CONTROLS_SUBJECT, ControlsChanged, lambda e: decide(_controls(e)), origin)
        return _controls(last)

    async def handbook(self) -> Handbook:
        return _handbook((await self.latest(HANDBOOK_SUBJECT, HandbookChanged))[0])

    async def change_handbook(
        self, decide: Callable[[Handbook], HandbookChanged | None], origin: Origin
    ) -> Handbook:
        last = await self.amend(HANDBOOK_SUBJECT, HandbookChanged, lambda e: decide(_handbook(e)), origin)
        return _handbook(last)

    async def task(self, typed: str) -> Task:
        return _task((await self.latest(_task_subject(typed), TaskChanged))[0], typed).task

    async def task_in(self, thread: int | None) -> Task | None:
        if thread is None:
            return None
        last, _ = await self.latest(work_subject(task_of_thread(thread)), TaskChanged)
        return last.task if last else None

    async def change_task(
        self, typed: str, command_id: str, decide: Callable[[Task], TaskChanged | None], origin: Origin
    ) -> Task:
        """A command that comes again changes nothing."""

        def once(found: TaskChanged | None) -> TaskChanged | None:
            last = _task(found, typed)
            if command_id in last.commands or (event := decide(last.task)) is None:
                return None
            return event.model_copy(update={"commands": (*last.commands, command_id)[-REMEMBERED_COMMANDS:]})

        return _task(await self.amend(_task_subject(typed), TaskChanged, once, origin), typed).task

    async def request(self, typed: str) -> Request:
        last, _ = await self.latest(work_subject(numbered("request", typed) or "request-0"), RequestChanged)
        if last is None:
            raise NotFound(f"There is no request '{one_line(typed, 64)}'. `/requests` lists them.")
        return last.request

    async def _fold_new_events(self) -> tuple[Roster, int]:
        roster, sequence = self._folded
        if (last := await self._bus.last_sequence(ROSTER_SUBJECT)) > sequence:
            # From the start, since a purge may have changed what was folded.
            history = await self._bus.history(ROSTER_SUBJECT, Payload)
            events = [e.payload for e in history if e.sequence <= last and isinstance(e.payload, RosterEvent)]
            roster, sequence = self._folded = (reduce(evolve, events, Roster()), last)
        return roster, sequence


def _controls(last: ControlsChanged | None) -> Controls:
    return last.controls if last else Controls()


def _handbook(last: HandbookChanged | None) -> Handbook:
    return last.handbook if last else Handbook()


def _task(last: TaskChanged | None, typed: str) -> TaskChanged:
    if last is None:
        raise NotFound(f"There is no task '{one_line(typed, 64)}'. List the tasks to see their ids.")
    return last


def _task_subject(typed: str) -> str:
    return work_subject(numbered("task", typed) or task_of_thread(0))
