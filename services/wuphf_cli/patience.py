"""Seeing a command through a server's restart."""

import time
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, TypeVar

from wuphf_domain.errors import Unavailable

if TYPE_CHECKING:
    from wuphf_client import OfficeClient

T = TypeVar("T")

_PATIENCE_SECONDS = 90
_PROJECTING = ("nats", "postgres", "opensearch", "projector", "wiki-writer")


def persistently(action: Callable[[], T]) -> T:
    deadline = None
    while True:
        try:
            return action()
        except Unavailable:
            deadline = deadline or time.monotonic() + _PATIENCE_SECONDS
            if time.monotonic() > deadline:
                raise
        time.sleep(0.25)


def still_behind(client: "OfficeClient", parts: Collection[str], if_stalled: str = "") -> set[str]:
    """Those that owe work. If something that projects stays down, `if_stalled` opens the error."""

    def ask() -> set[str]:
        health = client.status()
        if reasons := [health.down[part] for part in _PROJECTING if part in health.down]:
            raise Unavailable(if_stalled + reasons[0])
        return {part for part in parts if health.lag.get(part) != 0}

    return persistently(ask)
