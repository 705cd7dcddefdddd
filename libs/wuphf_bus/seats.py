"""The cap on turns among all runners. A seat that its holder does not keep falls free by itself."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Self

from nats.js.errors import KeyNotFoundError, KeyWrongLastSequenceError
from nats.js.kv import KeyValue

from wuphf_bus.bus import Bus
from wuphf_bus.faults import nats_faults
from wuphf_domain.errors import Unavailable

_KEPT_SECONDS, _RENEW_SECONDS, _LOOK_SECONDS = 15, 3, 0.25


class Seats:
    def __init__(self, bucket: KeyValue) -> None:
        self._bucket = bucket
        # First come, first served, so that one agent's long queue does not keep the others waiting.
        self._line = asyncio.Lock()
        self._freed = asyncio.Event()

    @classmethod
    async def open(cls, bus: Bus) -> Self:
        return cls(await bus.bucket("turn-seats", ttl=_KEPT_SECONDS))

    @asynccontextmanager
    async def taken(self, holder: str, cap: Callable[[], Awaitable[int]]) -> AsyncIterator[None]:
        async with self._line:
            while not (seat := await self._any_free(holder, await cap())):
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._freed.wait(), _LOOK_SECONDS)
                self._freed.clear()
        keeping = asyncio.create_task(self._keep(seat, holder))
        try:
            yield
        finally:
            keeping.cancel()
            with suppress(Unavailable), nats_faults():
                if await self._is_held_by(seat, holder):
                    await self._bucket.delete(seat)
            self._freed.set()

    async def _any_free(self, holder: str, cap: int) -> str | None:
        for seat in map(str, range(cap)):
            if await self._take(seat, holder):
                return seat
        return None

    async def _keep(self, seat: str, holder: str) -> None:
        while True:
            await asyncio.sleep(_RENEW_SECONDS)
            with suppress(Unavailable):
                await self._take(seat, holder)

    async def _take(self, seat: str, holder: str) -> bool:
        with nats_faults():
            try:
                try:
                    entry = await self._bucket.get(seat)
                except KeyNotFoundError as vacant:
                    revision = vacant.entry.revision if vacant.entry else 0
                else:
                    # Work that is handed on from a dead runner finds its own seat.
                    if entry.value != holder.encode():
                        return False
                    revision = entry.revision
                await self._bucket.update(seat, holder.encode(), last=revision)
            except KeyWrongLastSequenceError:
                return False
        return True

    async def _is_held_by(self, seat: str, holder: str) -> bool:
        with suppress(KeyNotFoundError):
            return (await self._bucket.get(seat)).value == holder.encode()
        return False
