"""Stopping in order: a process takes no new work, and is given time for what it has in hand."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class Drain:
    def __init__(self) -> None:
        self.begun = asyncio.Event()
        self._in_hand = 0
        self._hands_free = asyncio.Event()

    @contextmanager
    def busy(self) -> Iterator[None]:
        self._in_hand += 1
        try:
            yield
        finally:
            self._in_hand -= 1
            if not self._in_hand and self.begun.is_set():
                self._hands_free.set()

    async def over(self, seconds: float) -> None:
        """Returns once it has begun, and the work in hand is done or has had its time."""
        await self.begun.wait()
        if self._in_hand:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._hands_free.wait(), seconds)
