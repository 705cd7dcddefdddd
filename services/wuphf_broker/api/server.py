"""uvicorn, as one part of a service that handles its own signals."""

import asyncio
import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from wuphf_broker.api.broker_port import WithoutPrefix
from wuphf_bus.draining import Drain
from wuphf_domain.errors import Invalid

_CLOSING_SECONDS = 1
# Longer than clients keep an idle connection. If both ends give up at once, a request can meet the close.
_KEEP_ALIVE_SECONDS = 75


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except OSError as error:
        raise Invalid(f"The broker cannot listen on port {port}: {error.strerror}.") from None


async def serve_broker_port(app: ASGIApp, port: int, drain: Drain) -> None:
    if port:
        await serve_http(WithoutPrefix(app), listen("127.0.0.1", port), drain)


async def serve_http(app: ASGIApp, listener: socket.socket, drain: Drain) -> None:
    """Until cancelled. Streams of events never end by themselves, so the wait for open requests is short."""
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_CLOSING_SECONDS,
    )
    server = _Server(config)
    serving = asyncio.create_task(server.serve([listener]))
    closing = asyncio.create_task(_stop_listening(server, drain))
    try:
        await asyncio.shield(serving)
    finally:
        closing.cancel()
        logging.getLogger("uvicorn.error").addFilter(_is_worth_logging)
        server.should_exit = True
        await serving


async def _stop_listening(server: uvicorn.Server, drain: Drain) -> None:
    """A proxy that is refused a connection can safely take the request to another broker."""
    await drain.begun.wait()
    for listening in server.servers if server.started else ():
        listening.close()


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """uvicorn says how many requests it cuts off as it stops, and then reports each as a crash."""
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))
