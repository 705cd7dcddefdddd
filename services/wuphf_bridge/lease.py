"""One copy of the bridge works, and any other waits: two would send each message twice."""

import asyncio
import logging
import uuid
from collections.abc import Callable
from contextlib import suppress

from nats.js.errors import KeyNotFoundError, KeyWrongLastSequenceError
from nats.js.kv import KeyValue

from wuphf_bus.bus import Bus
from wuphf_bus.faults import Raced, nats_faults, patiently
from wuphf_bus.service import Work, together
from wuphf_domain.errors import Unavailable

log = logging.getLogger(__name__)

_KEPT_SECONDS, _RENEW_SECONDS, _LOOK_SECONDS = 6, 1.5, 0.5
_KEY = "holder"


class _Lost(Exception):
    pass


async def as_the_only_copy(bus: Bus, work: Callable[[], Work]) -> None:
    """The work is cancelled before the lease can fall to another, and begun anew if it comes back."""
    bucket, me = await patiently(lambda: bus.bucket("bridge-lease", _KEPT_SECONDS)), uuid.uuid4().hex.encode()

    async def keep() -> None:
        while True:
            await asyncio.sleep(_RENEW_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(_KEPT_SECONDS - 2 * _RENEW_SECONDS):
                    if await patiently(lambda: _take(bucket, me)):
                        continue
            raise _Lost

    try:
        while True:
            while not await patiently(lambda: _take(bucket, me)):  # noqa: ASYNC110
                await asyncio.sleep(_LOOK_SECONDS)
            try:
                await together(keep(), work())
            except _Lost:
                log.warning("This copy could not renew its lease, and waits to take it again")
    finally:
        if bus.is_connected:
            with suppress(Unavailable, Raced), nats_faults():
                if (entry := await bucket.get(_KEY)).value == me:
                    await bucket.delete(_KEY, last=entry.revision)


async def _take(bucket: KeyValue, me: bytes) -> bool:
    with nats_faults():
        try:
            try:
                entry = await bucket.get(_KEY)
            except KeyNotFoundError:
                await bucket.create(_KEY, me)
                return True
            if entry.value == me:
                await bucket.update(_KEY, me, last=entry.revision)
            return entry.value == me
        except KeyWrongLastSequenceError:
            return False
