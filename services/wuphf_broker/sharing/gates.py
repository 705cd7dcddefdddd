"""The listeners for guests. They serve the same app, and the door admits no token through them."""

import asyncio
import socket
from collections.abc import Coroutine
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from starlette.types import Receive, Scope, Send

from wuphf_broker.api.server import listen, serve_http
from wuphf_broker.sharing.guests import Guests
from wuphf_broker.sharing.tunnel import tunnel_to
from wuphf_bus.connections import Connections
from wuphf_bus.draining import Drain
from wuphf_bus.faults import patiently
from wuphf_bus.service import together
from wuphf_domain.connections import State
from wuphf_domain.errors import Invalid, OfficeError
from wuphf_domain.sharing.views import Via

_ON_THE_HEALTH_PAGE: dict[Via, str] = {"network": "share", "tunnel": "tunnel"}
_PAUSE_SECONDS = 10


@dataclass(frozen=True)
class Gate:
    via: Via
    url: str


class Gates:
    def __init__(self, app: FastAPI, drain: Drain, connections: Connections, home: Path, port: int) -> None:
        self.usual_port = port
        self.urls: dict[Via, str] = {}
        self._app = app
        self._drain = drain
        self._connections = connections
        self._home = home
        self._serving: dict[Via, asyncio.Task[None]] = {}
        self._one_change_at_a_time = asyncio.Lock()

    async def keep(self, guests: Guests) -> None:
        """For the broker's life. A tunnel is not opened again unasked, and would have another address."""
        await patiently(lambda: self._connections.forget(_ON_THE_HEALTH_PAGE["tunnel"]))
        if address := (await patiently(guests.book)).address:
            self._start("network", self._once_there(address))
        try:
            await asyncio.Event().wait()
        finally:
            await asyncio.gather(*map(self._stop, list(self._serving)))

    async def open_network(self, address: tuple[str, int]) -> str:
        async with self._one_change_at_a_time:
            if self.urls.get("network") != (url := _url_of(address)):
                listener = listen(*address)
                await self._stop("network")
                self.urls["network"] = url
                self._start("network", self._serve(Gate("network", url), listener))
            return url

    async def open_tunnel(self) -> str:
        async with self._one_change_at_a_time:
            if "tunnel" not in self.urls:
                await self._stop("tunnel")
                opened = asyncio.get_running_loop().create_future()
                self._start("tunnel", self._tunnel(opened))
                await asyncio.wait([opened, self._serving["tunnel"]], return_when=asyncio.FIRST_COMPLETED)
                if not opened.done():
                    await self._serving.pop("tunnel")
            return self.urls["tunnel"]

    async def close(self) -> None:
        async with self._one_change_at_a_time:
            await asyncio.gather(*map(self._stop, list(self._serving)))
            for name in _ON_THE_HEALTH_PAGE.values():
                await self._connections.forget(name)

    async def _once_there(self, address: tuple[str, int]) -> None:
        """After a boot, the office may be up before Tailscale is."""
        while True:
            try:
                listener = listen(*address)
            except Invalid as fault:
                await self._report("network", "retrying", f"{address[0]}: {fault.message}")
                await asyncio.sleep(_PAUSE_SECONDS)
            else:
                return await self._serve(Gate("network", _url_of(address)), listener)

    async def _tunnel(self, opened: asyncio.Future[None]) -> None:
        await self._report("tunnel", "connecting", "Starting cloudflared.")
        try:
            with listen("127.0.0.1", 0) as listener:
                async with tunnel_to(self._home, listener.getsockname()[1]) as tunnel:
                    self.urls["tunnel"] = tunnel.url
                    opened.set_result(None)
                    await together(tunnel.watch(), self._serve(Gate("tunnel", tunnel.url), listener))
        except OfficeError as fault:
            await self._report("tunnel", "refused", f"{fault.message} Open a tunnel again to go on.")
            if not opened.done():
                raise

    async def _serve(self, gate: Gate, listener: socket.socket) -> None:
        async def through_gate(scope: Scope, receive: Receive, send: Send) -> None:
            scope.setdefault("state", {})["gate"] = gate
            await self._app(scope, receive, send)

        with listener:
            try:
                self.urls[gate.via] = gate.url
                await self._report(gate.via, "up", f"Guests reach the office at {gate.url}.")
                await serve_http(through_gate, listener, self._drain)
            finally:
                self.urls.pop(gate.via, None)

    def _start(self, via: Via, serving: Coroutine[Any, Any, None]) -> None:
        self._serving[via] = asyncio.create_task(serving)

    async def _stop(self, via: Via) -> None:
        if serving := self._serving.pop(via, None):
            serving.cancel()
            await asyncio.wait([serving])
        self.urls.pop(via, None)

    async def _report(self, via: Via, state: State, detail: str) -> None:
        await self._connections.report(_ON_THE_HEALTH_PAGE[via], state, detail)


def _url_of(address: tuple[str, int]) -> str:
    host, port = address
    return f"http://{host}" if port == 80 else f"http://{host}:{port}"
