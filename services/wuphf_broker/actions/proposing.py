"""What comes of asking for a call: a preview, a reply at once, or an action that waits for a person."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial

from wuphf_actions import provider_for
from wuphf_broker.actions.outside import prepare, reaching
from wuphf_broker.actions.records import change_action, find_action, list_actions, was_obeyed
from wuphf_broker.parts import Parts
from wuphf_bus.envelope import Origin
from wuphf_domain.actions import proposals
from wuphf_domain.actions.automations import is_deletion
from wuphf_domain.actions.calls import OFFICE, ActionCall, ActionStep, as_reply, checked_step
from wuphf_domain.actions.previews import ArgumentEdit, Execution, edited, preview, shown
from wuphf_domain.actions.proposals import Action, ActionChanged
from wuphf_domain.actions.reading import is_pure_read
from wuphf_domain.errors import Forbidden, Invalid
from wuphf_domain.office.messages import MessagePosted
from wuphf_domain.office.roster import is_person
from wuphf_domain.office.steps import TurnGrant
from wuphf_domain.work import course

# A client gives a tool a minute, and the call is looked up first.
_READ_SECONDS = 30


async def execute(
    parts: Parts,
    origin: Origin,
    command_id: str,
    call: ActionCall,
    *,
    why: str = "",
    dry_run: bool = False,
    grant: TurnGrant | None = None,
    digest: str = "",
) -> Execution:
    if not grant and not is_person(origin.actor):
        raise Forbidden("Only the owner or a member can ask for an action.")
    config = await parts.config.current()
    # What is left of a provider can be cleared away without one.
    provider = (config.acts_through or "one") if is_deletion(call) else provider_for(config).name
    title, steps = await prepare(parts, call)
    needs_approval = origin.trust == "outsider" or call.platform == OFFICE or not is_pure_read(steps[0])
    planned = Execution(title=title, needs_approval=needs_approval, previews=tuple(map(preview, steps)))
    if dry_run:
        return planned
    if not needs_approval:
        async with reaching(parts, provider) as outside:
            return planned.model_copy(
                update={"reply": as_reply(await outside.execute(steps[0], _READ_SECONDS))}
            )
    channel, thread = grant.turn.wake.place if grant else ((await parts.aggregates.roster()).main_room, None)
    draft = Action(
        id="",
        provider=provider,
        title=title,
        steps=tuple(steps),
        proposed_by=origin.actor,
        why=why.strip(),
        channel=channel,
        thread_id=thread,
        task=grant.task if grant else None,
        chain=origin.correlation_id or command_id,
        trust=origin.trust,
        created_at=datetime.now(UTC),
    )
    action = await _propose(parts, origin, command_id, digest, draft)
    return planned.model_copy(update={"action": shown(action)})


async def hold_task(parts: Parts, origin: Origin, action: Action) -> None:
    """At once, and again from the action's event, which comes before any outcome and outlives a crash."""
    if action.task and action.agent:
        wait = partial(course.ask, agent=action.agent, request_id=action.id)
        await parts.aggregates.change_task(action.task, action.id, wait, origin)


async def edit(
    parts: Parts,
    origin: Origin,
    command_id: str,
    digest: str,
    typed: str,
    version: int,
    edits: Sequence[ArgumentEdit],
) -> Action:
    action = await find_action(parts, typed)
    if await was_obeyed(parts, typed, command_id, digest):
        return action
    proposals.check_decidable(action, origin.actor, version)
    if any(each.step >= len(action.steps) for each in edits):
        raise Invalid(f"{action.id} has no such step: it has {len(action.steps)} in all.")
    steps = [
        await _edited(parts, step, [each for each in edits if each.step == number])
        for number, step in enumerate(action.steps)
    ]
    decide = partial(proposals.edit, steps=steps, version=version, by=origin.actor, at=datetime.now(UTC))
    return await change_action(parts, origin, typed, decide, command_id, digest)


async def _edited(parts: Parts, step: ActionStep, edits: Sequence[ArgumentEdit]) -> ActionStep:
    if not edits:
        return step
    call = edited(step.call, edits)
    if call.platform != OFFICE:
        return checked_step(call, step.operation, step.account)
    if call.data.get("name") != step.call.data["name"]:
        raise Invalid("Its name is what the agent and the channel were told, and cannot be edited.")
    return (await prepare(parts, call))[1][0]


async def _propose(parts: Parts, origin: Origin, command_id: str, digest: str, draft: Action) -> Action:
    open_ones = await list_actions(parts)
    if twin := next((each for each in open_ones if proposals.asks_the_same(each, draft)), None):
        return twin
    proposals.check_room(open_ones, draft)
    announcement = MessagePosted(
        channel=draft.channel,
        sender=origin.actor,
        content=f"For approval: {draft.title}.\n\n{draft.why}".strip(),
        kind="request",
        reply_to=draft.thread_id,
    )
    message = await parts.chat.append(origin, command_id, announcement)
    proposed = proposals.propose(draft.model_copy(update={"id": f"action-{message}"}))
    if not await was_obeyed(parts, proposed.action.id, command_id, digest):
        signed = proposed.model_copy(update={"command_id": command_id, "digest": digest})
        await parts.aggregates.amend(
            signed.subject, ActionChanged, lambda old: None if old else signed, origin
        )
    action = await find_action(parts, proposed.action.id)
    if not action.is_over:
        await hold_task(parts, origin, action)
    return action
