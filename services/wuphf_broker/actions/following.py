"""What follows from a change to an action. Each effect can be repeated."""

from datetime import UTC, datetime
from functools import partial

from wuphf_broker.actions.proposing import hold_task
from wuphf_broker.actions.records import change_action, list_actions
from wuphf_broker.parts import Parts
from wuphf_broker.sources import keep
from wuphf_bus.envelope import Origin
from wuphf_domain.actions import proposals, telling
from wuphf_domain.actions.proposals import Action, ActionChanged
from wuphf_domain.ids import derive_id
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.work.subjects import work_subject
from wuphf_domain.work.tasks import TaskChanged


async def follow_action(parts: Parts, cause: str, change: ActionChanged) -> None:
    action = change.action
    # The turn that this wakes goes on with the chain that asked: an approval raises no one's trust.
    origin = Origin(SYSTEM, action.chain, cause, action.trust)
    if change.change == "proposed":
        await hold_task(parts, origin, action)
    wakes = await _released(parts, origin, cause, action) if change.is_ending else None
    keeps_sources = change.is_ending and (await parts.config.current()).keeps_sources
    if message := telling.notice_of(change, wakes, keeps_sources=keeps_sources):
        await parts.bus.append(message, origin, once=derive_id("notice", cause))


async def keep_outcome(parts: Parts, cause: str, change: ActionChanged) -> None:
    source = telling.as_source(change.action) if change.is_ending else None
    if source and (await parts.config.current()).keeps_sources:
        origin = Origin(change.action.proposed_by, change.action.chain, cause, change.action.trust)
        await keep(parts.wiki, origin, derive_id("source", cause), source)


async def cancel_actions(parts: Parts, origin: Origin, task_id: str) -> None:
    for action in await list_actions(parts):
        if action.task == task_id:
            await change_action(parts, origin, action.id, partial(proposals.cancel, at=datetime.now(UTC)))


async def _released(parts: Parts, origin: Origin, cause: str, action: Action) -> str | None:
    if not action.task:
        return action.agent
    task = await parts.aggregates.change_task(
        action.task, cause, partial(proposals.release, action=action), origin
    )
    last, _ = await parts.aggregates.latest(work_subject(task.id), TaskChanged)
    return proposals.who_goes_on(action, task, was_awaited=last is not None and cause in last.commands)
