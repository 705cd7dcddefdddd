"""Changing the settings, by request or by an edit of their file."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from wuphf_broker.parts import Parts
from wuphf_broker.team.steering import release_held
from wuphf_bus.envelope import Origin
from wuphf_bus.requests import ask
from wuphf_bus.service import notify
from wuphf_config.document import ConfigFile
from wuphf_domain.errors import Invalid, Unavailable
from wuphf_domain.office.config import THE_LEAD, Config, ConfigChanged, key_named
from wuphf_domain.office.roster import OWNER
from wuphf_domain.operations import CheckModel, ModelState

_LOOK_SECONDS = 2
_ONE_AT_A_TIME = asyncio.Lock()


async def configure(parts: Parts, origin: Origin, given: Mapping[str, Any]) -> Config:
    changes = {key_named(key): value for key, value in given.items()}
    if (agent := changes.get("one_on_one")) and agent != THE_LEAD:
        changes["one_on_one"] = (await parts.aggregates.roster()).member(str(agent)).slug
    if (
        any(changes.get(key) for key in ("pack", "team_lead_slug"))
        and (await parts.aggregates.roster()).members
    ):
        raise Invalid(
            "The pack and the lead are chosen when an office opens. `/init PACK` adds a pack's members."
        )
    async with _ONE_AT_A_TIME:
        await asyncio.to_thread(ConfigFile(parts.home).change, changes)
        await _publish(parts, origin, frozenset(changes))
    return await parts.config.current()


async def follow_config_file(parts: Parts) -> None:
    """While the file cannot be read, the last good settings hold."""
    file, seen, complaint = ConfigFile(parts.home), None, ""
    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        try:
            if (values := file.values()) != seen:
                with suppress(Unavailable):
                    async with _ONE_AT_A_TIME:
                        await _publish(parts, Origin(OWNER), frozenset())
                    seen = values
            complaint = ""
        except Invalid as error:
            if error.message != complaint:
                notify(f"{(complaint := error.message)} The last good settings hold.")


async def _publish(parts: Parts, origin: Origin, changed: frozenset[str]) -> None:
    if keys := await parts.config.publish(ConfigFile(parts.home).values(), changed):
        await parts.bus.append(ConfigChanged(keys=tuple(sorted(keys))), origin)
        await release_held(parts, origin, "recheck")


async def check_model(parts: Parts) -> ModelState:
    return await ask(parts.bus, "agent-runner", CheckModel(), ModelState, seconds=30)
