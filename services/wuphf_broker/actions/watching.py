"""Keeping the provider's state on the health page true, and fetching its triggers' events."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import get_args

from wuphf_actions import provider_for
from wuphf_actions.wire import ProviderFault
from wuphf_broker.actions.outside import list_accounts
from wuphf_broker.actions.records import read_automations
from wuphf_broker.parts import Parts
from wuphf_bus.envelope import Origin
from wuphf_domain.actions import hearing
from wuphf_domain.actions.automations import Trigger
from wuphf_domain.actions.calls import Provider
from wuphf_domain.actions.hearing import TriggersRead
from wuphf_domain.errors import OfficeError
from wuphf_domain.ids import derive_id
from wuphf_domain.office.config import Config
from wuphf_domain.office.roster import SYSTEM

log = logging.getLogger(__name__)

_TRIGGERS = "triggers"
_LOOK_SECONDS = 2


async def watch_provider(parts: Parts) -> None:
    seen, due, pause = None, 0.0, float(_LOOK_SECONDS)
    while True:
        try:
            with suppress(OfficeError):
                config = await parts.config.current()
                pause = min(config.trigger_poll_seconds, _LOOK_SECONDS)
                is_new = _settings(config) != seen
                if is_new or time.monotonic() >= due:
                    due = time.monotonic() + config.trigger_poll_seconds
                    wait = await _look(parts, config, is_new=is_new)
                    seen, due = _settings(config), time.monotonic() + max(wait, config.trigger_poll_seconds)
        except Exception:
            log.exception("Looking at the provider of actions failed, and will be tried again")
        await asyncio.sleep(pause)


async def _look(parts: Parts, config: Config, *, is_new: bool) -> int:
    """How long the provider has asked to be left alone. With no triggers, one that is well is not called."""
    name, wait = config.acts_through, 0
    for other in set(get_args(Provider)) - {name} if is_new else ():
        await parts.connections.forget(other)
        if other == config.action_provider:
            await parts.connections.report(
                other, "refused", f"It has no key. Run `wuphf config set {other}_api_key`."
            )
    if name and (is_new or not await _is_up(parts, name)):
        try:
            await list_accounts(parts)
        except ProviderFault as fault:
            await parts.connections.report(
                name, "refused" if fault.state == "up" else fault.state, fault.message
            )
            wait = fault.wait
    return wait or await _look_at_triggers(parts, config)


async def _look_at_triggers(parts: Parts, config: Config) -> int:
    triggers = (await read_automations(parts)).triggers
    if not triggers:
        await parts.connections.forget(_TRIGGERS)
        return 0
    own = [each for each in triggers if each.provider == config.acts_through]
    try:
        if own:
            await _hear(parts, config, own)
    except ProviderFault as fault:
        state = "refused" if fault.state == "up" else fault.state
        await parts.connections.report(
            _TRIGGERS, state, f"Their events wait at the provider. {fault.message}"
        )
        return fault.wait
    if deaf := ", ".join(f"{each.name} ({each.provider})" for each in triggers if each not in own):
        await parts.connections.report(
            _TRIGGERS, "refused", f"Made with a provider that is not in use: {deaf}."
        )
    else:
        await parts.connections.report(_TRIGGERS, "up", f"Listening: {', '.join(each.name for each in own)}.")
    return 0


async def _hear(parts: Parts, config: Config, triggers: Sequence[Trigger]) -> None:
    """Each message's id follows from its event, so neither a crash nor a second broker doubles it."""
    provider = provider_for(config)
    subject = hearing.hearing_subject(provider.name)
    position, _ = await parts.aggregates.latest(subject, TriggersRead)
    asked_at = datetime.now(UTC)
    if not (events := await provider.events(hearing.start_of(position, triggers))):
        return
    roster, untold = await parts.aggregates.roster(), hearing.untold(position, triggers, events)
    for trigger, event in untold:
        message = hearing.message_of(trigger, event, roster)
        await parts.bus.append(
            message, Origin(message.sender), once=derive_id("event", trigger.name, event.id)
        )
    newest = min(asked_at, max(event.at for event in events))
    advance = partial(
        hearing.advanced, provider=provider.name, told=[each for _, each in untold], newest=newest
    )
    await parts.aggregates.amend(subject, TriggersRead, advance, Origin(SYSTEM))


async def _is_up(parts: Parts, name: str) -> bool:
    return any(each.name == name and each.state == "up" for each in await parts.connections.all())


def _settings(config: Config) -> list[object]:
    own = ("action_", "one_api", "one_base", "composio_", "trigger_")
    return [value for key, value in config if key.startswith(own)]
