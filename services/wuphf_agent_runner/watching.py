"""Keeping an eye on a session: its live text, its cost, its silence, and whether it is still wanted."""

import asyncio
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from wuphf_agent_runner.parts import Parts
from wuphf_agent_runner.scene import Scene
from wuphf_bus.wakefulness import wakefulness
from wuphf_domain.errors import Unavailable
from wuphf_domain.office.desk import renew_lease
from wuphf_domain.office.spending import Usage
from wuphf_domain.office.steps import AgentSpoke
from wuphf_domain.text import mend
from wuphf_providers.provider import Finish

# Only for a runner that is gone together with its work item. Otherwise the bus hands that on within seconds.
LEASE = timedelta(minutes=5)
_LOOK_SECONDS = 0.5
_LIVE_CHARACTERS = 8_000


class Canceled(Exception):
    """The owner has ended the turn, or another attempt has taken its place."""


class Watch:
    def __init__(self, parts: Parts, scene: Scene) -> None:
        self.usage = Usage()
        self._parts = parts
        self._scene = scene
        self._last_sign = wakefulness().seconds()
        self._errands = 0

    def stirred(self) -> None:
        self._last_sign = wakefulness().seconds()

    def spent(self, usage: Usage) -> None:
        self.usage = usage

    async def said(self, text: str) -> None:
        self.stirred()
        scene = self._scene
        with suppress(Unavailable):
            spoke = AgentSpoke(agent=scene.agent, turn_id=scene.turn.id, text=mend(text[:_LIVE_CHARACTERS]))
            await self._parts.bus.append(spoke, scene.origin)

    @contextmanager
    def busy(self) -> Iterator[None]:
        """A model that waits for a command is not silent. Each command has a time limit of its own."""
        self._errands += 1
        try:
            yield
        finally:
            self._errands -= 1
            self.stirred()

    async def over(self, session: Coroutine[Any, Any, Finish]) -> Finish:
        """Returns or raises only once the session, with all that it has started, has ended."""
        running, seconds = asyncio.create_task(session), self._scene.config.turn_timeout
        self.stirred()
        try:
            while not (await asyncio.wait([running], timeout=_LOOK_SECONDS))[0]:
                if not self._errands and wakefulness().seconds() - self._last_sign > seconds:
                    return Finish(
                        problem=f"I hit the timeout: the model was silent for {seconds:g} seconds. "
                        "If it is only slow, raise `turn_timeout`."
                    )
                with suppress(Unavailable):
                    await self._check_desk()
            return running.result()
        finally:
            running.cancel()
            await asyncio.wait([running])

    async def _check_desk(self) -> None:
        scene, now = self._scene, datetime.now(UTC)
        desk = await self._parts.aggregates.desk(scene.agent)
        if desk.running is None or not desk.may_act(scene.turn):
            raise Canceled
        if desk.running.lease_until - now < LEASE / 2:
            renew = partial(renew_lease, turn=scene.turn, lease_until=now + LEASE)
            await self._parts.aggregates.change_desk(scene.agent, renew, scene.origin)
