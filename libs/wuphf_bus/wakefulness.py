"""Noticing that the machine has slept, or the process was frozen, so that the gap counts against no one."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from functools import cache

_TICK_SECONDS = 1
# A busy machine does not hold a thread back for this long.
GAP_SECONDS = 10


class Wakefulness:
    """Safe from any thread. A frozen process's steady clock runs on; a sleeping machine's may not."""

    def __init__(
        self, steady: Callable[[], float] = time.monotonic, wall: Callable[[], float] = time.time
    ) -> None:
        self._clocks = (steady, wall)
        self._last = (steady(), wall())
        self._awake = 0.0
        self._woke_at: datetime | None = None
        self._lock = threading.Lock()

    def seconds(self) -> float:
        """A steady clock that stands still during a gap."""
        with self._lock:
            steady, wall = now = (self._clocks[0](), self._clocks[1]())
            if max(steady - self._last[0], wall - self._last[1]) > GAP_SECONDS:
                self._woke_at = datetime.fromtimestamp(wall, UTC)
            else:
                self._awake += steady - self._last[0]
            self._last = now
            return self._awake

    def woke_at(self) -> datetime | None:
        """The end of the last gap, even if it ended just now."""
        self.seconds()
        return self._woke_at

    def woke_within(self, seconds: float) -> bool:
        woke_at, now = self.woke_at(), datetime.fromtimestamp(self._clocks[1](), UTC)
        return woke_at is not None and timedelta() <= now - woke_at < timedelta(seconds=seconds)


@cache
def wakefulness() -> Wakefulness:
    """This process's. It knows only of gaps since the first call."""
    clock = Wakefulness()

    def tick() -> None:
        while True:
            time.sleep(_TICK_SECONDS)
            clock.seconds()

    threading.Thread(target=tick, name="wakefulness", daemon=True).start()
    return clock


@asynccontextmanager
async def timeout_awake(seconds: float) -> AsyncIterator[None]:
    """As `asyncio.timeout`, in time spent awake."""
    clock, loop = wakefulness(), asyncio.get_running_loop()
    end = clock.seconds() + seconds
    timer: asyncio.TimerHandle

    def check() -> None:
        nonlocal timer
        if (left := end - clock.seconds()) > 0:
            timer = loop.call_later(left, check)
        else:
            timeout.reschedule(loop.time())

    async with asyncio.timeout(None) as timeout:
        timer = loop.call_later(seconds, check)
        try:
            yield
        finally:
            timer.cancel()
