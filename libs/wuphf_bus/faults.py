"""Passing faults: how NATS's are recognised, and how anyone's are waited out."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import nats.errors
from nats.js.errors import APIError, NotFoundError

from wuphf_domain.errors import Invalid, Overloaded, Unavailable

log = logging.getLogger(__name__)

T = TypeVar("T")

_WRONG_LAST_SEQUENCE = (10071, 10164)
_NOT_A_CLUSTER = 10074
_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0


class Raced(Exception):
    """Someone else appended to the subject since it was read."""


@contextmanager
def nats_faults() -> Iterator[None]:
    try:
        yield
    except (nats.errors.Error, TimeoutError) as error:
        if isinstance(error, APIError):
            if error.err_code in _WRONG_LAST_SEQUENCE:
                raise Raced from None
            if error.description in ("maximum messages exceeded", "maximum bytes exceeded"):
                raise Overloaded("The office has too much work queued. Try again shortly.") from None
            if error.err_code == _NOT_A_CLUSTER:
                raise Invalid(
                    "WUPHF_NATS_REPLICAS is over 1, and this NATS server is in no cluster."
                ) from None
        raise Unavailable(f"NATS is not answering ({str(error) or 'timeout'}).") from error


async def described(asking: Awaitable[T]) -> T:
    """Of a consumer that it is just dropping, NATS 2.9 sends no description and no error."""
    try:
        return await asking
    except (TypeError, AttributeError):
        raise NotFoundError(code=404, description="consumer not found") from None


async def patiently(action: Callable[[], Awaitable[T]], seconds: float = math.inf) -> T:
    """Repeat an action for as long as what it needs is down, or until `seconds` have passed."""
    deadline = time.monotonic() + seconds
    pause, reported = _FIRST_PAUSE, ""
    while True:
        try:
            return await action()
        except Unavailable as fault:
            if time.monotonic() > deadline:
                raise
            if fault.message != reported:
                log.warning("Waiting: %s", reported := fault.message)
        await asyncio.sleep(pause)
        pause = min(pause * 2, _LONGEST_PAUSE)
