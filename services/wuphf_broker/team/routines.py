"""Setting routines, and firing those that are due."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from wuphf_broker.parts import Parts
from wuphf_bus.envelope import Origin
from wuphf_domain.errors import NotFound
from wuphf_domain.office.desk import desk_subject
from wuphf_domain.office.turn_log import LoggedTurn
from wuphf_domain.text import one_line
from wuphf_domain.work import routines
from wuphf_domain.work.routines import Routine, RoutineChanged, Schedule, routine_subject
from wuphf_store.turns import read_turns
from wuphf_store.work import read_routines, work_rows

RoutineAction = Literal["pause", "resume", "run"]


class RoutineAtWork(Routine):
    last_turn: LoggedTurn | None = Field(description="The latest that followed from its last run")


async def list_routines(parts: Parts) -> list[Routine]:
    async with work_rows(parts.database, parts.bus) as rows:
        return await read_routines(rows)


async def routines_at_work(parts: Parts) -> list[RoutineAtWork]:
    last_turn_event = await parts.bus.last_sequence(desk_subject("*"))
    async with work_rows(parts.database, parts.bus, also_through=last_turn_event) as rows:
        listed = []
        for routine in await read_routines(rows):
            turns = await read_turns(rows, limit=1, chain=routine.last_run) if routine.last_run else []
            listed.append(RoutineAtWork(**dict(routine), last_turn=turns[0] if turns else None))
        return listed


async def set_routine(parts: Parts, origin: Origin, schedule: Schedule) -> RoutineChanged:
    schedule = routines.checked(schedule, await parts.aggregates.roster())
    last = await parts.aggregates.amend(
        routine_subject(schedule.name),
        RoutineChanged,
        lambda old: routines.set_routine(old.routine if old else None, schedule, datetime.now(UTC)),
        origin,
    )
    assert last is not None
    return last


async def remove_routine(parts: Parts, origin: Origin, name: str) -> Routine:
    return await _change(parts, origin, name, routines.remove)


async def steer_routine(
    parts: Parts, actor: str, command_id: str, name: str, action: RoutineAction
) -> Routine:
    def decide(routine: Routine) -> RoutineChanged | None:
        match action:
            case "pause":
                return routines.pause(routine)
            case "resume":
                return routines.resume(routine, datetime.now(UTC))
            case "run":
                return routines.run_now(routine, datetime.now(UTC), command_id)

    return await _change(parts, Origin(actor, command_id), name, decide)


async def _change(
    parts: Parts, origin: Origin, name: str, decide: Callable[[Routine], RoutineChanged | None]
) -> Routine:
    # What was typed may not be fit for a subject.
    if name.lower() not in (each.name for each in await list_routines(parts)):
        raise NotFound(f"There is no routine '{one_line(name, 64)}'. `/calendar` lists them.")
    last = await parts.aggregates.amend(
        routine_subject(name.lower()),
        RoutineChanged,
        lambda old: decide(old.routine) if old and not old.routine.is_removed else None,
        origin,
    )
    assert last is not None
    return last.routine


async def fire_if_due(parts: Parts, origin: Origin, subject: str) -> None:
    """Of several brokers, one appends the event; the others then find that it is no longer due."""
    now, run = datetime.now(UTC), origin.correlation_id
    await parts.aggregates.amend(
        subject, RoutineChanged, lambda old: old and routines.fire(old.routine, now, run), origin
    )
