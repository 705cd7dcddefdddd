"""Work that the wiki itself shows to be owed: whatever has no mark.

It is never queued, so it cannot be lost, fill the queue while there is no model, or be done again by an
office that starts on a clone. A commit only says that it is time to look.
"""

import asyncio
import logging
from collections.abc import Sequence
from functools import partial
from typing import Protocol

from wuphf_bus.bus import Bus
from wuphf_bus.claims import Claims
from wuphf_bus.consumers import Durable, consume, singly
from wuphf_bus.dead_letters import bury_chore, is_buried
from wuphf_bus.envelope import Origin, Recorded
from wuphf_bus.faults import patiently
from wuphf_bus.following import follow
from wuphf_bus.requests import answer_questions, submit
from wuphf_bus.service import together
from wuphf_bus.streams import WIKI
from wuphf_domain.errors import Refusal, Unavailable
from wuphf_domain.memory.models import AskModel, ModelAnswer
from wuphf_domain.operations import AskBacklog, Backlog, ChoreDue

log = logging.getLogger(__name__)

_FIRST_WAIT, _LONGEST_WAIT = 2, 60
# Finding what is owed costs much the same after one commit as after fifty.
_REST_SECONDS = 0.3
_PAUSE_PER_COMMIT, _LONGEST_PAUSE = 0.1, 3
# A chore can also fall due with no commit: by a setting, or when a rest is over.
_LOOK_SECONDS, _READ_SECONDS = 60, 10
# Only for an answer that is lost on its way: the runner has its own limit on a model's time.
_MODEL_SECONDS = 3600


class NoModelYet(Exception):
    """The message says what to install, set or wait for."""


class Chores(Protocol):
    async def catch_up(self) -> None:
        """Wait until `owed` knows of every commit so far."""

    async def owed(self) -> Sequence[str]:
        """A name for each chore, by which a person would know it."""

    async def do(self, chore: str) -> None:
        """It must ask the wiki whether the chore is still owed. A `Refusal` makes it a dead letter."""

    async def give_up(self, chore: str) -> None:
        """Mark it as no longer owed."""


async def ask_model(bus: Bus, question: AskModel, origin: Origin) -> ModelAnswer:
    answer = await submit(bus, question, origin, None, ModelAnswer, _MODEL_SECONDS)
    if answer.waiting_for:
        raise NoModelYet(answer.waiting_for)
    return answer


class Worker:
    def __init__(self, bus: Bus, chores: Chores, concurrency: int = 1, name: str = "") -> None:
        self._bus = bus
        self._name = name or bus.name
        self._chores = chores
        self._concurrency = concurrency
        self._claims = Claims(bus, self._name)
        self._bell = asyncio.Event()
        # Done or buried, and still listed as owed.
        self._passed: set[str] = set()
        self._waiting_for = ""

    async def run(self) -> None:
        name = self._name
        retries = Durable(f"{name}-retries", f"jobs.retry.{name}.>", ChoreDue)
        await together(
            self._work(),
            consume(self._bus, retries, singly(self._retry)),
            answer_questions(self._bus, AskBacklog(worker=name).subject, AskBacklog, self._backlog),
        )

    def ring(self) -> None:
        self._bell.set()

    async def _retry(self, due: Recorded[ChoreDue]) -> None:
        if due.payload.give_up:
            await self._chores.give_up(due.payload.chore)
        else:
            self._passed.discard(due.payload.chore)
            self._bell.set()

    async def _backlog(self, _: AskBacklog) -> Backlog:
        owed = len(set(await self._chores.owed()) - self._passed)
        return Backlog(owed=owed, waiting_for=self._waiting_for if owed else "")

    async def _work(self) -> None:
        wait = _FIRST_WAIT
        while await self._bell.wait():
            self._bell.clear()
            await patiently(self._chores.catch_up)
            owed = await patiently(self._chores.owed)
            self._passed.intersection_update(owed)
            try:
                await self._do_all([chore for chore in owed if chore not in self._passed])
            except NoModelYet as advice:
                self._waiting_for = str(advice)
                # Asking again costs no tokens.
                await asyncio.sleep(wait)
                wait = min(2 * wait, _LONGEST_WAIT)
                self._bell.set()
            else:
                self._waiting_for, wait = "", _FIRST_WAIT
                await asyncio.sleep(_REST_SECONDS)

    async def _do_all(self, chores: Sequence[str]) -> None:
        remaining, advice = iter(chores), list[NoModelYet]()

        async def take_turns() -> None:
            # The others finish what they have begun, which may have been paid for.
            while not (advice or self._bus.drain.begun.is_set()) and (chore := next(remaining, None)):
                try:
                    await patiently(partial(self._do_unless_claimed, chore))
                except NoModelYet as no_model:
                    advice.append(no_model)

        await together(*(take_turns() for _ in range(1 if self._waiting_for else self._concurrency)))
        if advice:
            raise advice[0]

    async def _do_unless_claimed(self, chore: str) -> None:
        async with self._claims.claiming(chore) as is_ours:
            if is_ours:
                with self._bus.drain.busy():
                    await self._do(chore)
            else:
                # Whoever has it may die.
                asyncio.get_running_loop().call_later(_FIRST_WAIT, self.ring)

    async def _do(self, chore: str) -> None:
        due = ChoreDue(worker=self._name, chore=chore)
        if not await is_buried(self._bus, due):
            try:
                await self._chores.do(chore)
            except (Unavailable, NoModelYet):
                raise
            except Refusal as refusal:
                await bury_chore(self._bus, due, refusal.message)
            except Exception as error:
                log.exception("%s failed on %s", self._name, chore)
                await bury_chore(self._bus, due, f"{type(error).__name__}: {error}")
            self._waiting_for = ""
        self._passed.add(chore)


async def keep_up(bus: Bus, *workers: Worker) -> None:
    """Run a service's workers, and have them look again after each commit."""

    async def ring_on_commits() -> None:
        async with follow(bus, WIKI, await bus.head(WIKI)) as commits:
            while True:
                for worker in workers:
                    worker.ring()
                for _ in range(_LOOK_SECONDS // _READ_SECONDS):
                    if came := len(await commits.read_raw(_READ_SECONDS)):
                        await asyncio.sleep(min(_PAUSE_PER_COMMIT * (came - 1), _LONGEST_PAUSE))
                        break

    await together(patiently(ring_on_commits), *(worker.run() for worker in workers))
