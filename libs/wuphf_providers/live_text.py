"""A model's words as they come, gathered so that each token does not become a message on the bus."""

import time

from wuphf_providers.provider import Progress

_INTERVAL_SECONDS = 0.5


class LiveText:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._waiting = ""
        self._separator = ""
        self._told_at: float | None = None

    async def add(self, delta: str) -> None:
        self._waiting += delta
        if self._told_at is None or time.monotonic() - self._told_at >= _INTERVAL_SECONDS:
            await self._tell()

    async def end_block(self) -> None:
        await self._tell()
        if self._told_at is not None:
            self._separator = "\n\n"

    async def _tell(self) -> None:
        if self._waiting:
            text, self._separator, self._waiting = self._separator + self._waiting, "", ""
            self._told_at = time.monotonic()
            await self._progress.said(text)
