"""Keeping up with a folder in which a person works. Events only say that it is time to look."""

import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import watchfiles

from wuphf_domain.text import one_line
from wuphf_domain.wiki.hand_edits import Burst

_TICK_MILLISECONDS = 100
_POLL_SECONDS = 1
# The system drops events without a word when its queue is full, and some shared folders send none.
_SWEEP_SECONDS = 60


class Watch:
    def __init__(self, folder: Path, matters: Callable[[str], bool], say: Callable[[str], None]) -> None:
        """`matters` is asked about each path that changes, given from the folder."""
        self._folder = folder
        self._matters = matters
        self._say = say
        self._is_polling = False
        self._looked = -math.inf
        self._burst: Burst | None = None
        self._look_wanted = threading.Event()
        self._stopped = threading.Event()

    @property
    def is_behind(self) -> bool:
        """From when a change is noticed until it has been dealt with."""
        return self._look_wanted.is_set() or self._burst is not None

    def look_soon(self) -> None:
        self._look_wanted.set()

    def put_off_sweep(self) -> None:
        self._looked = time.monotonic()

    def stop(self) -> None:
        self._stopped.set()

    def run(self, catch_up: Callable[[], bool]) -> None:
        """Call `catch_up` after each burst of changes, and again while it returns False. Blocking."""
        for has_changed in self._ticks():
            now = time.monotonic()
            if has_changed or self._look_wanted.is_set():
                self._burst = Burst(self._burst.first if self._burst else now, now)
                self._look_wanted.clear()
            is_sweep_due = now - self._looked >= (_POLL_SECONDS if self._is_polling else _SWEEP_SECONDS)
            if self._burst.is_over(now) if self._burst else is_sweep_due:
                is_done = catch_up()
                self._looked = time.monotonic()
                self._burst = None if is_done else Burst(self._looked, self._looked)

    def _ticks(self) -> Iterator[bool]:
        """Several times a second, whether something has changed."""
        while not self._stopped.is_set():
            if not self._is_polling and (identity := self._identity()):
                try:
                    yield from self._events(identity)
                except FileNotFoundError:
                    # Something was removed while the watches were being set.
                    yield True
                except (OSError, RuntimeError) as error:
                    yield self._carry_on_after(error)
            else:
                yield False
            self._stopped.wait(_TICK_MILLISECONDS / 1000)

    def _events(self, identity: tuple[int, int]) -> Iterator[bool]:
        """Until the folder is removed, replaced or unmounted, which silently ends its watches."""
        batches = watchfiles.watch(
            self._folder,
            watch_filter=None,
            debounce=_TICK_MILLISECONDS,
            rust_timeout=_TICK_MILLISECONDS,
            step=_TICK_MILLISECONDS,
            yield_on_timeout=True,
            stop_event=self._stopped,
            ignore_permission_denied=True,
        )
        # What changed before the watches were set sends no event.
        self._looked = -math.inf
        for batch in batches:
            paths = {path.removeprefix(str(self._folder)).removeprefix(os.sep) for _, path in batch}
            if "" in paths or self._identity() != identity:
                yield True
                return
            yield any(map(self._matters, paths))

    def _carry_on_after(self, error: Exception) -> bool:
        """watchfiles gives up for good at a name that is not UTF-8. A new watch mends that, and only that."""
        if "Unable to decode path" in str(error):
            return True
        self._is_polling = True
        self._say(
            f"The system cannot watch {self._folder} ({one_line(str(error))}), so it is checked every second "
            "instead. On Linux, raise fs.inotify.max_user_watches and max_user_instances."
        )
        return False

    def _identity(self) -> tuple[int, int] | None:
        try:
            found = self._folder.stat()
        except OSError:
            return None
        return found.st_dev, found.st_ino
