"""Getting at an office's NATS server, whether or not the office runs."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from wuphf_bus.bus import Bus, connect
from wuphf_bus.settings import BusSettings
from wuphf_cli.home import Home
from wuphf_cli.ports import is_listening
from wuphf_cli.servers.nats import NATS
from wuphf_cli.supervision.supervisor import Supervisor, end_leftovers
from wuphf_domain.errors import Unavailable

_CONNECT_SECONDS = 15


def unwind_on_sigterm() -> None:
    """As on Ctrl-C, so that no server and no half-made file is left behind."""
    # A shell starts a background job with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))


@contextmanager
def private_nats(home: Home) -> Iterator[str]:
    """The home's own server, with no office around it."""
    end_leftovers(home.ledger)
    server = NATS.configure(NATS.fetch(), home.servers / NATS.name)
    with Supervisor(home.ledger, home.logs, print) as supervisor:
        supervisor.start(server.program)
        supervisor.wait_until_ready(NATS.name, lambda: is_listening(server.port))
        yield server.url


@asynccontextmanager
async def connected(settings: BusSettings, name: str) -> AsyncIterator[Bus]:
    # The connection logs each failed attempt, which would come before the one sentence that matters.
    logging.getLogger("wuphf_bus").setLevel(logging.ERROR)
    try:
        async with asyncio.timeout(_CONNECT_SECONDS) as connecting, connect(settings.nats_url, name) as bus:
            connecting.reschedule(None)
            yield bus
    except TimeoutError:
        raise Unavailable(
            "The office's NATS server does not answer, or refuses the credentials. Check that it runs."
        ) from None
