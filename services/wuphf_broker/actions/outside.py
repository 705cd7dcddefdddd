"""Asking the provider, with what comes of it put on the health page."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from wuphf_actions import provider_for
from wuphf_actions.provider import ActionProvider
from wuphf_actions.wire import ProviderFault
from wuphf_broker.actions.records import read_automations
from wuphf_broker.parts import Parts
from wuphf_domain.actions import automations
from wuphf_domain.actions.automations import NewTrigger, RunWorkflow, Workflow
from wuphf_domain.actions.calls import (
    OFFICE,
    Account,
    ActionCall,
    ActionStep,
    Knowledge,
    Operation,
    Provider,
    account_for,
    check_size_of,
    checked_step,
)
from wuphf_domain.errors import Invalid
from wuphf_domain.text import one_line


@asynccontextmanager
async def reaching(parts: Parts, name: Provider | None = None) -> AsyncIterator[ActionProvider]:
    provider = provider_for(await parts.config.current(), name)
    try:
        yield provider
    except ProviderFault as fault:
        if fault.state != "up":
            await parts.connections.report(provider.name, fault.state, fault.message)
        raise


async def list_accounts(parts: Parts) -> list[Account]:
    async with reaching(parts) as provider:
        accounts = await provider.accounts()
    await parts.connections.report(provider.name, "up", _summary(accounts, provider.name))
    return accounts


async def search(parts: Parts, platform: str, query: str) -> list[Operation]:
    if platform == OFFICE:
        return list(map(automations.own_operation, automations.OWN_OPERATIONS))
    async with reaching(parts) as provider:
        return await provider.search(platform, query)


async def knowledge(parts: Parts, platform: str, action_id: str) -> Knowledge:
    if platform == OFFICE:
        return automations.own_knowledge(action_id)
    async with reaching(parts) as provider:
        return await provider.knowledge(platform, action_id)


async def event_types(parts: Parts, platform: str) -> dict[str, object]:
    async with reaching(parts) as provider:
        return await provider.event_types(platform)


async def prepare(parts: Parts, call: ActionCall) -> tuple[str, list[ActionStep]]:
    """Its title, and exactly what would run. Nothing is changed."""
    if call.platform != OFFICE:
        [step] = await _steps(parts, [call])
        return f"{step.operation.title}, in {call.platform}", [step]
    wish, made = automations.wish_in(call), await read_automations(parts)
    if isinstance(wish, NewTrigger):
        wish = await _settled(parts, wish)
        call = call.model_copy(update={"data": wish.model_dump(mode="json", exclude_defaults=True)})
    made.check(wish)
    title = f"{wish.TITLE}: {wish.name}"
    if isinstance(wish, RunWorkflow):
        return title, await _steps(parts, automations.calls_of(made.workflow(wish.name), wish.inputs))
    if isinstance(wish, Workflow):
        await _steps(parts, wish.steps)
    return title, [checked_step(call, automations.own_operation(call.action_id), None)]


async def _steps(parts: Parts, calls: Sequence[ActionCall]) -> list[ActionStep]:
    check_size_of(calls)
    accounts, steps = await list_accounts(parts), []
    for call in calls:
        operation = (await knowledge(parts, call.platform, call.action_id)).operation
        account = (
            account_for(call.platform, call.connection_key, accounts) if operation.needs_account else None
        )
        steps.append(checked_step(call, operation, account))
    return steps


async def _settled(parts: Parts, trigger: NewTrigger) -> NewTrigger:
    """With the account that it will listen to, so that the person sees which."""
    roster = await parts.aggregates.roster()
    roster.member(trigger.agent)
    if roster.channel(trigger.channel).dm_agent:
        raise Invalid("A trigger's events come from outside, so they cannot go to a DM. Name a channel.")
    account = account_for(trigger.platform, trigger.connection_key, await list_accounts(parts))
    if trigger.event_type not in (known := await event_types(parts, trigger.platform)):
        offered = one_line(", ".join(known), 2000) or "none"
        raise Invalid(f"{trigger.platform} has no event type '{trigger.event_type}'. It has: {offered}.")
    return trigger.model_copy(update={"connection_key": account.key})


def _summary(accounts: Sequence[Account], provider: Provider) -> str:
    if not accounts:
        return f"No app is connected yet. Connect one in {provider.title()}'s dashboard."
    working, broken = (
        one_line(", ".join(sorted({each.platform for each in accounts if each.is_working == state})))
        for state in (True, False)
    )
    return " ".join(
        filter(None, [working and f"Connected: {working}.", broken and f"To be connected again: {broken}."])
    )
