"""Reading the bus directly, which works while the broker and the projections are down."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, TypeVar

from wuphf_bus.settings import BusSettings
from wuphf_cli.home import Home
from wuphf_domain.errors import Invalid, Unavailable

if TYPE_CHECKING:
    from wuphf_bus.bus import Bus

T = TypeVar("T")


def bus_settings(office: Home) -> BusSettings:
    try:
        return BusSettings.load(office.path)
    except Invalid:
        raise _not_running(office) from None


def on_the_bus(office: Home, name: str, action: Callable[["Bus"], Awaitable[T]]) -> T:
    async def run() -> T:
        async with connected(bus_settings(office), name, seconds=3, failure=_not_running(office)) as bus:
            return await action(bus)

    return asyncio.run(run())


@asynccontextmanager
async def connected(
    settings: BusSettings, name: str, seconds: float = 15, failure: Unavailable | None = None
) -> AsyncIterator["Bus"]:
    from wuphf_bus.bus import connect

    # The connection logs each failed attempt, which would come before the one sentence that matters.
    logging.getLogger("wuphf_bus").setLevel(logging.ERROR)
    try:
        async with (
            asyncio.timeout(seconds) as connecting,
            connect(settings.nats_url, name, settings.nats_replicas, settings.ca_file) as bus,
        ):
            connecting.reschedule(None)
            yield bus
    except TimeoutError:
        raise failure or Unavailable(
            "The office's NATS server does not answer, or refuses the credentials. Check that it runs."
        ) from None


def _not_running(office: Home) -> Unavailable:
    return Unavailable(f"No office is running in {office.path}. Start it with `wuphf up`.")
