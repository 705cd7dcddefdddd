"""Opening tasks, moving them on, and finding them."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial

from wuphf_broker.parts import Parts
from wuphf_bus.envelope import Origin
from wuphf_domain.errors import Conflict, Invalid, KeyReused, Overloaded
from wuphf_domain.ids import derive_id
from wuphf_domain.office.desk import FULL_DESK
from wuphf_domain.office.messages import MessagePosted
from wuphf_domain.office.roster import is_person
from wuphf_domain.work import moves
from wuphf_domain.work.coding import Evidence
from wuphf_domain.work.plans import Commission, Draft, ordered
from wuphf_domain.work.subjects import work_subject
from wuphf_domain.work.tasks import Move, Status, Task, TaskChanged, task_of_thread
from wuphf_store.work import read_tasks, work_rows


async def list_tasks(
    parts: Parts, statuses: Sequence[Status] = (), limit: int | None = None, **fields: object
) -> list[Task]:
    async with work_rows(parts.database, parts.bus) as rows:
        return await read_tasks(rows, statuses, limit, **fields)


async def open_tasks(
    parts: Parts, origin: Origin, commission: Commission, drafts: Sequence[Draft]
) -> list[Task]:
    """All is checked before any is opened. A repeat opens only those that the first try did not."""
    roster = await parts.aggregates.roster()
    plan = ordered(drafts, roster, await parts.aggregates.handbook())
    titles = {draft.title for draft in plan}
    known = {
        name: await parts.aggregates.task(name) for draft in plan for name in {*draft.depends_on} - titles
    }
    if gone := [task.id for task in known.values() if task.status == "canceled"]:
        raise Conflict(f"{gone[0]} was canceled, so nothing can wait for it.")
    for agent in {draft.assignee or roster.lead for draft in plan}:
        desk = await parts.aggregates.desk(agent)
        if len(desk.waiting) + len(desk.held) >= FULL_DESK:
            raise Overloaded(f"@{agent} has {FULL_DESK} things waiting already. Let it finish some first.")
    for number, draft in enumerate(plan):
        # A model that starts again words the details anew, so it is known by the title alone.
        name = number if is_person(origin.actor) else draft.title.casefold()
        thread = await _announce(
            parts, origin, derive_id(commission.id, name), commission.announcement(draft)
        )
        created = commission.created(draft, thread, [known[each] for each in draft.depends_on], roster.lead)
        last = await parts.aggregates.amend(
            work_subject(task_of_thread(thread)), TaskChanged, partial(_unless_there, created), origin
        )
        known[draft.title] = (last or created).task
    return [known[draft.title] for draft in plan]


async def move_task(
    parts: Parts,
    origin: Origin,
    command_id: str,
    task_id: str,
    move: Move,
    *,
    note: str = "",
    assignee: str | None = None,
    evidence: Evidence | None = None,
    seen_round: int | None = None,
) -> Task:
    if assignee and move != "assign":
        raise Invalid("Only `assign` takes an owner.")
    order = moves.Order(
        move, origin.actor, datetime.now(UTC), note, assignee, evidence, seen_round, origin.trust
    )
    decide = partial(moves.decide, order=order, roster=await parts.aggregates.roster())
    return await parts.aggregates.change_task(task_id, command_id, decide, origin)


async def _announce(parts: Parts, origin: Origin, message_id: str, message: MessagePosted) -> int:
    if is_person(origin.actor):
        return await parts.chat.append(origin, message_id, message)
    sequence = await parts.bus.append(message, origin, once=message_id)
    if await parts.bus.at(message.subject, MessagePosted, sequence) is None:
        raise KeyReused
    return sequence


def _unless_there(created: TaskChanged, last: TaskChanged | None) -> TaskChanged | None:
    return None if last else created
