"""What the broker does for another memory unasked: it sends the notes, and shows how it stands."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from wuphf_broker.other_memories.outbox import HELD_UP, NOTES
from wuphf_broker.parts import Parts
from wuphf_bus.consumers import NotYet, backlog, consume, singly
from wuphf_bus.envelope import Recorded
from wuphf_bus.service import together
from wuphf_domain.errors import Conflict, Refusal, Unavailable
from wuphf_domain.ids import derive_id
from wuphf_domain.office.config import Config
from wuphf_domain.other_memories.checking import is_check_due
from wuphf_domain.other_memories.notes import NAMES, Backend, ShareNote, other_memory
from wuphf_memories.backend import MemoryFault
from wuphf_memories.opening import open_memory

_LOOK_SECONDS = 2


@dataclass
class _BackOff:
    """It ends at once when the settings change, since the owner may have mended the cause."""

    config: Config | None = None
    fault: MemoryFault | None = None
    failures: int = 0
    until: float = 0

    def holds(self, config: Config) -> bool:
        return config == self.config and time.monotonic() < self.until

    def after(self, config: Config, fault: MemoryFault | None) -> None:
        self.failures = (self.failures if config == self.config else 0) + 1 if fault else 0
        self.config, self.fault = config, fault
        self.until = time.monotonic() + fault.pause(self.failures) if fault else 0


async def tend_other_memory(parts: Parts) -> None:
    await together(consume(parts.bus, NOTES, singly(_Courier(parts).deliver)), _Lookout(parts).watch())


class _Courier:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._back_off = _BackOff()

    async def deliver(self, event: Recorded[ShareNote]) -> None:
        parts, back_off = self._parts, self._back_off
        if not back_off.holds(config := await parts.config.current()):
            try:
                await _send(config, event)
            except MemoryFault as fault:
                back_off.after(config, fault)
            except Refusal:
                back_off.after(config, None)
                await parts.connections.forget(HELD_UP)
                raise
            else:
                back_off.after(config, None)
        if back_off.fault:
            waiting = (
                f"Notes that wait for {NAMES[event.payload.backend]}: {await backlog(parts.bus, NOTES):,}."
            )
            await parts.connections.report(
                HELD_UP, back_off.fault.state, f"{waiting} {back_off.fault.message}"
            )
            raise NotYet
        # Raised now, it would have the note sent again.
        with suppress(Unavailable):
            await parts.connections.forget(HELD_UP)


async def _send(config: Config, event: Recorded[ShareNote]) -> None:
    wanted = event.payload
    if config.memory != wanted.backend:
        raise Conflict(
            f"{NAMES[wanted.backend]} is no longer the office's memory. Retry this once it is again."
        )
    async with open_memory(wanted.backend, config) as memory:
        # A dead letter that is retried has another sequence, and is then another request.
        await memory.keep(wanted.author, wanted.note, derive_id(event.envelope.id, event.sequence))


class _Lookout:
    """It asks when the settings change, and until a fault is over. A memory that is well is left alone."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._back_off = _BackOff()

    async def watch(self) -> None:
        while True:
            with suppress(Unavailable):
                await self._look(await self._parts.config.current())
            await asyncio.sleep(_LOOK_SECONDS)

    async def _look(self, config: Config) -> None:
        connections, backend = self._parts.connections, other_memory(config.memory)
        if is_new := config != self._back_off.config:
            for unused in NAMES.keys() - {backend}:
                await connections.forget(unused)
        # The last note may have gone another way than by being sent, as in a purge.
        if (is_new or backend) and not await self._parts.bus.last_sequence(NOTES.subject):
            await connections.forget(HELD_UP)
        if backend is None:
            self._back_off.after(config, None)
        elif is_new or (not self._back_off.holds(config) and await self._is_due(backend)):
            await self._check(backend, config)

    async def _is_due(self, backend: Backend) -> bool:
        shown = next((each for each in await self._parts.connections.all() if each.name == backend), None)
        return is_check_due(shown, datetime.now(UTC), has_check_failed=bool(self._back_off.fault))

    async def _check(self, backend: Backend, config: Config) -> None:
        fault = None
        try:
            async with open_memory(backend, config) as memory:
                await memory.check()
        except MemoryFault as error:
            fault = error
        except Refusal as refusal:
            fault = MemoryFault("refused", refusal.message)
        self._back_off.after(config, fault)
        await self._parts.connections.report(
            backend, *((fault.state, fault.message) if fault else ("up", ""))
        )
