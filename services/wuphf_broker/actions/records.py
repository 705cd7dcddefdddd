"""Reading and changing what the office keeps of actions, workflows and triggers."""

from collections.abc import Callable

from wuphf_broker.parts import Parts
from wuphf_bus.envelope import Origin
from wuphf_domain.actions.automations import AUTOMATIONS_SUBJECT, Automations, AutomationsChanged
from wuphf_domain.actions.proposals import Action, ActionChanged
from wuphf_domain.errors import KeyReused, NotFound
from wuphf_domain.text import one_line
from wuphf_domain.work.subjects import numbered, work_subject
from wuphf_store.work import read_actions, work_rows


async def list_actions(parts: Parts, *, only_open: bool = True, limit: int | None = None) -> list[Action]:
    async with work_rows(parts.database, parts.bus) as rows:
        return await read_actions(rows, only_open=only_open, limit=limit)


async def find_action(parts: Parts, typed: str) -> Action:
    return _found((await parts.aggregates.latest(_subject(typed), ActionChanged))[0], typed)


async def change_action(
    parts: Parts,
    origin: Origin,
    typed: str,
    decide: Callable[[Action], ActionChanged | None],
    command_id: str = "",
    digest: str = "",
) -> Action:
    """A command that comes again changes nothing, however far the action has moved on."""
    if command_id and await was_obeyed(parts, typed, command_id, digest):
        return await find_action(parts, typed)

    def once(last: ActionChanged | None) -> ActionChanged | None:
        if command_id and last and last.command_id == command_id:
            return None
        event = decide(_found(last, typed))
        return event and event.model_copy(update={"command_id": command_id, "digest": digest})

    return _found(await parts.aggregates.amend(_subject(typed), ActionChanged, once, origin), typed)


async def was_obeyed(parts: Parts, typed: str, command_id: str, digest: str) -> bool:
    history = await parts.bus.history(_subject(typed), ActionChanged)
    digests = {each.payload.digest for each in history if each.payload.command_id == command_id}
    if digests - {digest}:
        raise KeyReused
    return bool(digests)


async def read_automations(parts: Parts) -> Automations:
    last, _ = await parts.aggregates.latest(AUTOMATIONS_SUBJECT, AutomationsChanged)
    return last.automations if last else Automations()


async def change_automations(
    parts: Parts, origin: Origin, change: Callable[[Automations], Automations]
) -> None:
    def decide(last: AutomationsChanged | None) -> AutomationsChanged | None:
        before = last.automations if last else Automations()
        return None if (after := change(before)) == before else AutomationsChanged(automations=after)

    await parts.aggregates.amend(AUTOMATIONS_SUBJECT, AutomationsChanged, decide, origin)


def _subject(typed: str) -> str:
    return work_subject(numbered("action", typed) or "action-0")


def _found(last: ActionChanged | None, typed: str) -> Action:
    if last is None:
        raise NotFound(f"There is no action '{one_line(typed, 64)}'. `wuphf action list` shows them.")
    return last.action
