"""One socket to a gateway: requests, which may overlap, and word of the sessions that have stirred."""

import asyncio
import ssl
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, Literal, TypeVar

from pydantic import ValidationError
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from wuphf_bridge.openclaw.identity import Identity
from wuphf_bridge.openclaw.protocol import Challenge, Frame, greeting
from wuphf_domain.errors import Forbidden, Unavailable
from wuphf_domain.openclaw.settings import is_loopback
from wuphf_domain.openclaw.transcript import Wire
from wuphf_domain.text import one_line

W = TypeVar("W", bound=Wire)

_OPEN_SECONDS, _ANSWER_SECONDS = 10, 30
# The gateway's own limit is 25 MiB.
_FRAME_BYTES = 32 * 2**20
_DROPPED = (
    "The connection to the gateway has dropped. Messages wait, and replies are fetched once it is back."
)


class Gateway:
    def __init__(self, socket: ClientConnection, on_stir: Callable[[str], None]) -> None:
        self._socket = socket
        self._on_stir = on_stir
        self._waiting: dict[str, asyncio.Future[Frame]] = {}
        self.reading = asyncio.create_task(self._read())

    async def ask(self, method: str, kind: type[W], **params: Any) -> W:
        request = uuid.uuid4().hex
        answer = self._waiting[request] = asyncio.Future[Frame]()
        try:
            with suppress(ConnectionClosed):
                await self._socket.send(_Request(id=request, method=method, params=params).model_dump_json())
            await asyncio.wait((answer, self.reading), timeout=_ANSWER_SECONDS, return_when="FIRST_COMPLETED")
        finally:
            del self._waiting[request]
        if not answer.done():
            self.check()
            raise Unavailable(f"The gateway has not answered {method} in {_ANSWER_SECONDS} seconds.")
        if not (frame := answer.result()).ok:
            raise frame.error.as_error()
        try:
            return kind.model_validate(frame.payload)
        except ValidationError:
            raise Unavailable(f"The gateway's answer to {method} cannot be read.") from None

    def check(self) -> None:
        if self.reading.done():
            raise Unavailable(_DROPPED)

    async def _read(self) -> None:
        with suppress(ConnectionClosed):
            async for text in self._socket:
                # What cannot be read is at worst a missed stir, or a request that times out.
                with suppress(ValueError):
                    self._take(Frame.read(text))

    def _take(self, frame: Frame) -> None:
        if frame.type == "res" and (answer := self._waiting.get(frame.id)) and not answer.done():
            answer.set_result(frame)
        match frame.event, frame.payload:
            case "session.message", {"sessionKey": str(session)}:
                self._on_stir(session)
            case "chat", {"sessionKey": str(session), "state": "final" | "error" | "aborted"}:
                self._on_stir(session)


class _Request(Wire):
    type: str = "req"
    id: str
    method: str
    params: dict[str, Any]


class _Direct(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        """The token goes to the address that the owner gave, and to no other."""
        return exc


@asynccontextmanager
async def opened(
    url: str, token: str, identity: Identity, on_stir: Callable[[str], None]
) -> AsyncIterator[Gateway]:
    async with await _socket_to(url) as socket:
        try:
            first = Frame.read(await asyncio.wait_for(socket.recv(), _OPEN_SECONDS))
            challenge = Challenge.model_validate(first.payload)
        except (ValueError, TimeoutError, ConnectionClosed):
            raise Unavailable(f"{url} sends no challenge, as an OpenClaw gateway would.") from None
        gateway = Gateway(socket, on_stir)
        try:
            await gateway.ask("connect", Wire, **greeting(challenge, identity, token))
            yield gateway
        finally:
            await socket.close()


async def _socket_to(url: str) -> ClientConnection:
    proxy: Literal[True] | None = None if is_loopback(url) else True
    try:
        return await _Direct(
            url, proxy=proxy, open_timeout=_OPEN_SECONDS, close_timeout=1, max_size=_FRAME_BYTES
        )
    except ssl.SSLCertVerificationError as error:
        raise Forbidden(f"The certificate of {url} is not trusted: {error.verify_message}.") from None
    except OSError:
        raise Unavailable(
            f"No gateway answers at {url}. Run `openclaw gateway run`, or set openclaw_gateway_url."
        ) from None
    except WebSocketException as error:
        raise Unavailable(f"{url} does not answer as a gateway: {one_line(str(error))}.") from None
