"""Getting at an office's NATS server, whether or not the office runs."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from wuphf_cli.home import Home
from wuphf_cli.ports import is_listening
from wuphf_cli.servers.nats import NATS
from wuphf_cli.supervision.supervisor import Supervisor, end_leftovers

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
