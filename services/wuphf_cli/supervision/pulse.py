"""Telling a process that is frozen from one that is merely quiet."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil


class Pulse:
    """It counts looks and not seconds, so that a sleep of the whole machine counts for nothing."""

    def __init__(self, pid: int, heartbeat: Path | None, answers: Callable[[], bool]) -> None:
        self._answers = answers
        self._pid = pid
        self._heartbeat = heartbeat
        # One that an earlier process left. Until the first of its own, this one is only starting.
        self._inherited = self._last_beat = self._beat()
        self._missed = 0

    def missed(self) -> int:
        """How many looks in a row, with this one, have found no sign of life."""
        beat = self._beat()
        is_still = self._is_stopped() or beat == self._last_beat != self._inherited or not self._answers()
        self._last_beat, self._missed = beat, self._missed + 1 if is_still else 0
        return self._missed

    def _beat(self) -> int | None:
        with suppress(OSError):
            return self._heartbeat.stat().st_mtime_ns if self._heartbeat else None
        return None

    def _is_stopped(self) -> bool:
        with suppress(psutil.Error):
            return psutil.Process(self._pid).status() == psutil.STATUS_STOPPED
        return False
