"""How fast, and how many at once: past either limit, a request is refused and nothing queues."""

from collections.abc import Iterator
from contextlib import contextmanager

from wuphf_domain.errors import Overloaded


class Throttle:
    """Each caller has an allowance of its own, so none can crowd out another."""

    def __init__(self, per_second: int, at_once: int) -> None:
        self._per_second = per_second
        self._at_once = at_once
        # By caller, the time until which its requests so far have used up its allowance.
        self._spent_until: dict[str, float] = {}
        self._open: dict[str, int] = {}

    @contextmanager
    def admitting(self, caller: str, now: float) -> Iterator[None]:
        """A second's worth may come in one burst."""
        spent_until = max(self._spent_until.get(caller, now), now)
        if (spent_until - now) * self._per_second > self._per_second - 0.5:
            raise Overloaded(f"The limit is {self._per_second:,} requests a second. Try again shortly.")
        if self._open.get(caller, 0) >= self._at_once:
            raise Overloaded(f"The limit is {self._at_once:,} requests at once. Try again shortly.")
        self._spent_until[caller] = spent_until + 1 / self._per_second
        self._open[caller] = self._open.get(caller, 0) + 1
        try:
            yield
        finally:
            self._open[caller] -= 1
