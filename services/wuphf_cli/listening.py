"""Reading the bus directly, which works while the broker and the projections are down."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from wuphf_bus.settings import BusSettings
from wuphf_cli.home import Home
from wuphf_domain.errors import Invalid, Unavailable

if TYPE_CHECKING:
    from wuphf_bus.bus import Bus

T = TypeVar("T")

_CONNECT_SECONDS = 3


def bus_settings(office: Home) -> BusSettings:
    try:
        return BusSettings.load(office.path)
    except Invalid:
        raise _not_running(office) from None


def on_the_bus(office: Home, name: str, action: Callable[["Bus"], Awaitable[T]]) -> T:
    from wuphf_bus.bus import connect

    settings = bus_settings(office)

    async def run() -> T:
        async with asyncio.timeout(_CONNECT_SECONDS) as connecting, connect(settings.nats_url, name) as bus:
            connecting.reschedule(None)
            return await action(bus)

    # The connection logs each failed attempt, which would come before the one sentence that matters.
    logging.getLogger("wuphf_bus").setLevel(logging.ERROR)
    try:
        return asyncio.run(run())
    except TimeoutError:
        raise _not_running(office) from None


def _not_running(office: Home) -> Unavailable:
    return Unavailable(f"No office is running in {office.path}. Start it with `wuphf up`.")
