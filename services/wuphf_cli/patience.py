"""Seeing a command through a server's restart."""

import time
from collections.abc import Callable
from typing import TypeVar

from wuphf_domain.errors import Unavailable

T = TypeVar("T")

_PATIENCE_SECONDS = 90


def persistently(action: Callable[[], T]) -> T:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return action()
        except Unavailable:
            if time.monotonic() > deadline:
                raise
        time.sleep(0.25)
