"""Carrying out what a person has approved, at most once."""

import uuid
from datetime import UTC, datetime
from functools import partial

from wuphf_actions.provider import ActionProvider
from wuphf_actions.wire import ProviderFault
from wuphf_broker.actions.outside import reaching
from wuphf_broker.actions.records import change_action, change_automations, read_automations
from wuphf_broker.durables import ACTIONS
from wuphf_broker.parts import Parts
from wuphf_bus.consumers import consume, singly
from wuphf_bus.envelope import Origin, Recorded
from wuphf_bus.faults import patiently
from wuphf_domain.actions import proposals
from wuphf_domain.actions.automations import (
    Automations,
    DeleteTrigger,
    NewTrigger,
    Trigger,
    Workflow,
    wish_in,
)
from wuphf_domain.actions.calls import OFFICE, ActionCall, account_for, as_reply
from wuphf_domain.actions.proposals import Action, ActionChanged, ActionOutcome
from wuphf_domain.errors import Refusal, Unavailable
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.payloads import Payload

_CALL_SECONDS = 120


async def run_actions(parts: Parts) -> None:
    async def on_event(event: Recorded[Payload]) -> None:
        if isinstance(change := event.payload, ActionChanged) and change.change == "approved":
            await _run(parts, event.envelope.effect_by(SYSTEM), change.action)

    await consume(parts.bus, ACTIONS, singly(on_event))


async def _run(parts: Parts, origin: Origin, approved: Action) -> None:
    """It waits out the bus's outages itself: started afresh, it would know neither its claim nor a reply."""
    claim_id = uuid.uuid4().hex
    begin = partial(proposals.begin, version=approved.version, claim_id=claim_id, at=datetime.now(UTC))
    action = await patiently(partial(change_action, parts, origin, approved.id, begin))
    while proposals.may_call(action, claim_id):
        step = len(action.replies)
        outcome = await _call(parts, origin, action, step)
        record = partial(
            proposals.record, claim_id=claim_id, step=step, outcome=outcome, at=datetime.now(UTC)
        )
        action = await patiently(partial(change_action, parts, origin, action.id, record))


async def _call(parts: Parts, origin: Origin, action: Action, number: int) -> ActionOutcome:
    step = action.steps[number]
    try:
        if step.call.platform == OFFICE:
            reply: object = await _automate(parts, origin, action, step.call)
        else:
            async with reaching(parts, action.provider) as provider:
                reply = await provider.execute(step, _CALL_SECONDS)
    except ProviderFault as fault:
        return ActionOutcome(ending=fault.ending, text=fault.message)
    except (Refusal, Unavailable) as error:
        # The office's own, and so from before the call.
        return ActionOutcome(ending="refused", text=error.message)
    return ActionOutcome(ending="done", text=as_reply(reply))


async def _automate(parts: Parts, origin: Origin, action: Action, call: ActionCall) -> str:
    wish, made = wish_in(call), await read_automations(parts)
    made.check(wish)
    reply = ""
    if isinstance(wish, NewTrigger):
        async with reaching(parts, action.provider) as provider:
            trigger = await _subscribe(provider, wish)
        change = partial(Automations.with_trigger, name=wish.name, trigger=trigger)
    elif isinstance(wish, DeleteTrigger):
        reply = await _unsubscribe(parts, made.trigger(wish.name), made)
        change = partial(Automations.with_trigger, name=wish.name, trigger=None)
    else:
        workflow = wish if isinstance(wish, Workflow) else None
        change = partial(Automations.with_workflow, name=wish.name, workflow=workflow)
    await patiently(partial(change_automations, parts, origin, change))
    return reply


async def _subscribe(provider: ActionProvider, wish: NewTrigger) -> Trigger:
    try:
        account = account_for(wish.platform, wish.connection_key, await provider.accounts())
    except ProviderFault as fault:
        raise ProviderFault(fault.message, "refused", fault.state) from None
    since = datetime.now(UTC)
    made = await provider.subscribe(wish, account)
    return Trigger(**dict(wish), **made._asdict(), provider=provider.name, since=since)


async def _unsubscribe(parts: Parts, trigger: Trigger, made: Automations) -> str:
    """One of a provider that the office has left can only be forgotten."""
    if sum(each.remote_id == trigger.remote_id for each in made.triggers) > 1:
        return ""
    if (await parts.config.current()).acts_through != trigger.provider:
        return f"{trigger.provider.title()} is not in use, so delete {trigger.remote_id} there yourself."
    try:
        async with reaching(parts, trigger.provider) as provider:
            await provider.unsubscribe(trigger.remote_id)
    except ProviderFault as fault:
        if fault.status not in (404, 410):
            raise
    return ""
