"""Chores that come in rounds: unasked once there is material and the rest is over, or at once on demand."""

import asyncio
import logging
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple, Protocol

from wuphf_bus.bus import Bus
from wuphf_bus.chores import NoModelYet, Worker
from wuphf_bus.consumers import Durable, consume
from wuphf_bus.envelope import Origin, Recorded
from wuphf_bus.live_config import LiveConfig
from wuphf_domain.learning.rounds import Round, RoundReport, RoundWanted
from wuphf_domain.office.config import Config
from wuphf_domain.office.roster import SYSTEM

log = logging.getLogger(__name__)

# In minutes, so that with no cooldown a model that fails is not asked without end.
_REST_AFTER_TROUBLE = 5


class Allowance(NamedTuple):
    calls: int
    rest_minutes: float


class RoundWork(Protocol):
    def allowance(self, config: Config) -> Allowance: ...
    async def catch_up(self) -> None: ...
    async def last_round(self) -> Round: ...

    async def material(self) -> str:
        """A name for what a round would read, which changes when that does. Empty if it is not worth one."""

    async def run(self, calls: int, origin: Origin) -> RoundReport:
        """Each call, even one that fails, must leave a mark in git."""


class Rounds:
    def __init__(self, bus: Bus, config: LiveConfig, name: str, work: RoundWork) -> None:
        self._bus = bus
        self._config = config
        self._name = name
        self._work = work
        self._turn = asyncio.Lock()
        self._had_trouble = False
        self.worker = Worker(bus, self, name=name)

    async def take_demands(self) -> None:
        # All who are waiting when a round starts get its report.
        wanted = Durable(self._name, RoundWanted(worker=self._name).subject, RoundWanted, batch=100)
        await consume(self._bus, wanted, self._on_demand)

    async def catch_up(self) -> None:
        await self._work.catch_up()

    async def owed(self) -> list[str]:
        config = await self._config.current()
        calls, minutes = self._work.allowance(config)
        if not calls or config.memory_backend != "markdown":
            return []
        last = await self._work.last_round()
        rest = max(minutes, _REST_AFTER_TROUBLE) if self._had_trouble else minutes
        if last.is_resting(datetime.now(UTC), rest) or not (material := await self._work.material()):
            return []
        return [f"the round after {last.created_at or 'the start'}, on {material}"]

    async def do(self, chore: str) -> None:
        async with self._turn:
            if await self.owed() and (advice := (await self._round(Origin(SYSTEM))).waiting_for):
                raise NoModelYet(advice)

    async def give_up(self, chore: str) -> None:
        """Only a round marks a round as done. New material, or a demand, tries again."""

    async def _on_demand(self, batch: Sequence[Recorded[RoundWanted]]) -> list[RoundReport]:
        async with self._turn:
            return [await self._round(batch[0].envelope.effect_by(SYSTEM))] * len(batch)

    async def _round(self, origin: Origin) -> RoundReport:
        report = await self._work.run(self._work.allowance(await self._config.current()).calls, origin)
        self._had_trouble = bool(report.problems)
        for problem in report.problems:
            log.warning("%s: %s", self._name, problem)
        return report
