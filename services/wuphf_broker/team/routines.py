"""Setting routines, and firing those that are due."""

from datetime import UTC, datetime

from wuphf_broker.parts import Parts
from wuphf_bus.envelope import Origin
from wuphf_domain.errors import NotFound
from wuphf_domain.text import one_line
from wuphf_domain.work import routines
from wuphf_domain.work.routines import Routine, RoutineChanged, Schedule, routine_subject
from wuphf_store.work import read_routines, work_rows


async def list_routines(parts: Parts) -> list[Routine]:
    async with work_rows(parts.database, parts.bus) as rows:
        return await read_routines(rows)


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
    found = next((each for each in await list_routines(parts) if each.name == name.lower()), None)
    if found is None:
        raise NotFound(f"There is no routine '{one_line(name, 64)}'. `/calendar` lists them.")
    await parts.aggregates.amend(
        routine_subject(found.name), RoutineChanged, lambda old: old and routines.remove(old.routine), origin
    )
    return found


async def fire_if_due(parts: Parts, origin: Origin, subject: str) -> None:
    """Of several brokers, one appends the event; the others then find that it is no longer due."""
    now = datetime.now(UTC)
    await parts.aggregates.amend(
        subject, RoutineChanged, lambda old: old and routines.fire(old.routine, now), origin
    )
