"""What every service's process does around its own work.

Its stderr is a log. Its stdout is for the person who runs the office, and `wuphf up` shows it.
"""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import uvloop

from wuphf_bus.bus import Bus, connect
from wuphf_bus.draining import Drain
from wuphf_bus.faults import patiently
from wuphf_bus.requests import answer_questions
from wuphf_bus.settings import BusSettings
from wuphf_bus.telemetry.logs import start_logging
from wuphf_bus.telemetry.metrics import offer_metrics
from wuphf_bus.telemetry.tracing import Tracer, tracing
from wuphf_domain.errors import OfficeError
from wuphf_domain.operations import Done, Ping

log = logging.getLogger(__name__)

S = TypeVar("S", bound=BusSettings)
T = TypeVar("T")
Work = Coroutine[Any, Any, None]

_HEARTBEAT_SECONDS = 3


def notify(sentence: str) -> None:
    print(sentence, flush=True)


def run_service(name: str, settings_type: type[S], serve: Callable[[S, Bus], Work]) -> None:
    if sys.version_info < (3, 12):
        asyncio.wait_for = _wait_for  # type: ignore[assignment]
    settle_in()
    try:
        with suppress(asyncio.CancelledError):
            uvloop.run(_run(name, settings_type.load(), serve))
    except OfficeError as error:
        notify(error.message)
        sys.exit(1)
    except Exception:
        log.exception("The %s has crashed", name)
        sys.exit(1)


def settle_in() -> None:
    """Looking for garbage among all that is imported would stall a turn for 150 ms, and the exit for longer.

    A service that loads much more as it sets up calls this again.
    """
    gc.freeze()


async def together(*parts: Work) -> None:
    """Run the parts of a service until one fails, and raise that failure.

    Not a TaskGroup, since callers go on after a failure. Before Python 3.13, that drops a cancellation that
    comes with one, and leaves the caller marked as cancelled, so that its next timeout may end it silently.
    """
    if not parts:
        return
    failures: list[BaseException] = []

    def note_failure(task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (failure := task.exception()) is not None:
            failures.append(failure)

    tasks = [asyncio.create_task(part) for part in parts]
    for task in tasks:
        task.add_done_callback(note_failure)
    try:
        await _stop_at_first_failure(tasks)
        if failures:
            raise failures.pop(0)
    finally:
        for unraised in failures:
            if not isinstance(unraised, OfficeError):
                log.error("A part has crashed as it was being stopped", exc_info=unraised)


async def _stop_at_first_failure(tasks: list[asyncio.Task[None]]) -> None:
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)
    finally:
        for task in tasks:
            task.cancel()
        # A cancellation that comes now reaches them again, so that one that missed the first still ends.
        await asyncio.gather(*tasks, return_exceptions=True)


async def _run(name: str, settings: S, serve: Callable[[S, Bus], Work]) -> None:
    start_logging(name, settings.log_level, settings.secrets())
    drain, task = Drain(), asyncio.current_task()
    assert task
    for stop in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(stop, drain.begun.set)

    async def stop_once_drained() -> None:
        await drain.over(settings.drain_seconds)
        task.cancel()

    async def on_the_bus(tracer: Tracer) -> None:
        async with connect(settings.nats_url, name, settings.nats_replicas, settings.ca_file) as bus:
            bus.drain, bus.tracer = drain, tracer
            await patiently(lambda: offer_metrics(bus.core, name))
            await together(
                serve(settings, bus), answer_questions(bus, Ping(service=name).subject, Ping, _pong)
            )

    with tracing(name) as tracer:
        await together(on_the_bus(tracer), stop_once_drained(), _beat(settings.heartbeat_file))


async def _wait_for(fut: Awaitable[T], timeout: float | None) -> T:  # noqa: ASYNC109
    """As in Python 3.12. That of 3.11 drops a cancellation that comes together with the result.

    The clients of NATS and Postgres wait with it, so a busy service would go on after SIGTERM.
    """
    async with asyncio.timeout(timeout):
        return await fut


async def _pong(_: Ping) -> Done:
    return Done()


async def _beat(file: Path | None) -> None:
    while file:
        with suppress(OSError):
            file.touch()  # noqa: ASYNC240
        await asyncio.sleep(_HEARTBEAT_SECONDS)
