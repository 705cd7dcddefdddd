"""Copies of a worker find the same chores owed. A claim keeps all but one from paying a model for each.

It saves money and nothing else: a chore that is done twice, by a copy that froze, is still written once.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import nats.errors
from nats.js.errors import KeyWrongLastSequenceError
from nats.js.kv import KeyValue

from wuphf_bus.bus import Bus
from wuphf_bus.faults import nats_faults
from wuphf_domain.ids import derive_id

# How long a dead worker's chore waits for another.
_KEPT_SECONDS = 6
_RENEW_SECONDS = 2


class Claims:
    def __init__(self, bus: Bus, worker: str) -> None:
        self._bus = bus
        self._worker = worker
        self._bucket: KeyValue | None = None

    @asynccontextmanager
    async def claiming(self, chore: str) -> AsyncIterator[bool]:
        """False if another has it."""
        bucket = self._bucket = self._bucket or await self._bus.bucket("chore-claims", _KEPT_SECONDS)
        key, revisions = derive_id(self._worker, chore), []
        with nats_faults(), suppress(KeyWrongLastSequenceError):
            revisions.append(await bucket.create(key, b""))
        if not revisions:
            yield False
            return

        async def renew() -> None:
            while True:
                await asyncio.sleep(_RENEW_SECONDS)
                with suppress(nats.errors.Error):
                    revisions[0] = await bucket.put(key, b"")

        renewing = asyncio.create_task(renew())
        try:
            yield True
        finally:
            renewing.cancel()
            if self._bus.is_connected:
                with suppress(nats.errors.Error):
                    await bucket.delete(key, last=revisions[0])
