"""Trying again for as long as it takes, while the health page says why."""

import asyncio
import logging
from contextlib import suppress

from wuphf_bridge.office import Parts
from wuphf_bridge.transport import RetryAfter
from wuphf_domain.errors import OfficeError, Refusal, Unavailable
from wuphf_domain.text import one_line

log = logging.getLogger(__name__)

_FIRST_PAUSE, _LONGEST_PAUSE, _WHEN_REFUSED = 0.5, 30.0, 60.0


async def show_setback(parts: Parts, name: str, error: OfficeError, about: str = "") -> None:
    detail = one_line(await parts.screen.cleared(about + error.message), 500)
    await parts.connections.report(name, "refused" if isinstance(error, Refusal) else "retrying", detail)


class Setbacks:
    """Those of one connection."""

    def __init__(self, parts: Parts, name: str) -> None:
        self._parts = parts
        self._name = name
        self._pause = _FIRST_PAUSE
        self._may_be_mended = asyncio.Event()

    def start_afresh(self) -> None:
        self._pause = _FIRST_PAUSE

    def try_now(self) -> None:
        """It does not cut short a pause that the far end has asked for."""
        self._may_be_mended.set()

    async def sit_out(self, error: Exception, about: str = "") -> None:
        if not isinstance(error, OfficeError):
            log.error("The connection %s failed", self._name, exc_info=error)
            error = Unavailable(f"The bridge failed ({type(error).__name__}). Its log says more.")
        is_refused = isinstance(error, Refusal)
        with suppress(Unavailable):
            await show_setback(self._parts, self._name, error, about)
        if isinstance(error, RetryAfter):
            await asyncio.sleep(max(error.seconds, _FIRST_PAUSE))
            return
        with suppress(TimeoutError):
            await asyncio.wait_for(self._may_be_mended.wait(), _WHEN_REFUSED if is_refused else self._pause)
        self._may_be_mended.clear()
        self._pause = min(self._pause * 2, _LONGEST_PAUSE)
