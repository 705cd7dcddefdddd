"""Making a call, blocking or not, and turning a failure into an `OfficeError`."""

import re
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import contextmanager
from functools import wraps
from types import MethodType
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, overload

import httpx2
from pydantic import ValidationError

from wuphf_client.calls import Call
from wuphf_domain.errors import Failure, Invalid, OfficeError, Unavailable

P = ParamSpec("P")
T = TypeVar("T")

_NO_ADDRESS = "Give the office's address as in http://localhost:7891, and its token apart."


class Connection:
    def __init__(self, base_url: str, token: str) -> None:
        self._base_url = base_url
        self._http = httpx2.Client(**_settings(base_url, token))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def make(self, call: Call[T]) -> T:
        with _reaching(self._base_url):
            response = self._http.request(call.method, call.route, **call.options)
        return _read(call, response, self._base_url)

    def events(self, *, after: str | None = None) -> Iterator[httpx2.ServerSentEvent]:
        """`ready`, then what happens, until the connection ends. Resume `after` the last id."""
        with _reaching(self._base_url), self._http.sse("/events", headers=_resuming(after)) as stream:
            if not stream.response.is_success:
                stream.response.read()
            _successful(stream.response, self._base_url)
            yield from stream


class AsyncConnection:
    def __init__(self, base_url: str, token: str) -> None:
        self._base_url = base_url
        self._http = httpx2.AsyncClient(**_settings(base_url, token))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._http.aclose()

    async def make(self, call: Call[T]) -> T:
        with _reaching(self._base_url):
            response = await self._http.request(call.method, call.route, **call.options)
        return _read(call, response, self._base_url)

    async def events(self, *, after: str | None = None) -> AsyncIterator[httpx2.ServerSentEvent]:
        """As `OfficeClient.events`."""
        with _reaching(self._base_url):
            async with self._http.sse("/events", headers=_resuming(after)) as stream:
                if not stream.response.is_success:
                    await stream.response.aread()
                _successful(stream.response, self._base_url)
                async for event in stream:
                    yield event


class Endpoint(Generic[P, T]):
    """Turns a method that describes a call into one that makes it, in the manner of its client."""

    def __init__(self, describe: Callable[Concatenate[Any, P], Call[T]]) -> None:
        @wraps(describe)
        def make(client: Connection | AsyncConnection, /, *args: P.args, **kwargs: P.kwargs) -> object:
            return client.make(describe(client, *args, **kwargs))

        self._make = make

    @overload
    def __get__(self, client: Connection, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: AsyncConnection, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: object, owner: type) -> object:
        return self._make if client is None else MethodType(self._make, client)


def _settings(base_url: str, token: str) -> dict[str, Any]:
    # As it is read from its file, with the line's end.
    if not re.fullmatch("[!-~]+", token := token.strip()):
        raise Invalid("The token is empty, or holds a character that no token has.")
    if not re.fullmatch(r"https?://[^\s/#?]+(/[^\s#?]*)?", base_url, re.IGNORECASE):
        # Without the address, which may be a sign-in link.
        raise Invalid(_NO_ADDRESS)
    try:
        api = httpx2.URL(f"{base_url.rstrip('/').removesuffix('/api')}/api")
    except httpx2.InvalidURL:
        raise Invalid(_NO_ADDRESS) from None
    return {
        "base_url": api,
        "headers": {"Authorization": f"Bearer {token}"},
        "timeout": 60,
        # A proxy named in the environment must not be handed the token.
        "trust_env": False,
    }


def _resuming(after: str | None) -> dict[str, str]:
    return {"Last-Event-ID": after} if after else {}


@contextmanager
def _reaching(base_url: str) -> Iterator[None]:
    try:
        yield
    except httpx2.ReadTimeout:
        raise Unavailable(f"The office at {base_url} did not answer in time.") from None
    except httpx2.RequestError:
        raise Unavailable(f"No office answers at {base_url}. Start it with `wuphf up`.") from None
    except UnicodeEncodeError as error:
        raise Invalid(f"The call holds {error.object[error.start]!a}, which cannot be sent.") from None


def _read(call: Call[T], response: httpx2.Response, base_url: str) -> T:
    try:
        return call.read(_successful(response, base_url))
    except (ValueError, KeyError, TypeError):
        raise OfficeError(
            f"What answers at {base_url} is not an office, or is one of another version."
        ) from None


def _successful(response: httpx2.Response, base_url: str) -> httpx2.Response:
    if response.is_success:
        return response
    try:
        raise Failure.model_validate_json(response.content).as_error()
    except ValidationError:
        raise Unavailable(f"What answers at {base_url} is not an office.") from None
