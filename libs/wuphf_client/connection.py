"""Making a call, blocking or not, and turning a failure into an `OfficeError`."""

from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import contextmanager
from functools import wraps
from types import MethodType
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, overload

import httpx2
from pydantic import ValidationError

from wuphf_client.calls import Call
from wuphf_domain.errors import Failure, Unavailable

P = ParamSpec("P")
T = TypeVar("T")


class Connection:
    def __init__(self, base_url: str, token: str) -> None:
        self._base_url = base_url
        self._http = httpx2.Client(**_settings(base_url, token))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def make(self, call: Call[T]) -> T:
        with _reaching(self._base_url):
            response = self._http.request(call.method, call.route, **call.options)
        return call.read(_successful(response, self._base_url))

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
        await self._http.aclose()

    async def make(self, call: Call[T]) -> T:
        with _reaching(self._base_url):
            response = await self._http.request(call.method, call.route, **call.options)
        return call.read(_successful(response, self._base_url))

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
    return {
        "base_url": f"{base_url.rstrip('/')}/api",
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
    except httpx2.TransportError:
        raise Unavailable(f"No office answers at {base_url}. Start it with `wuphf up`.") from None


def _successful(response: httpx2.Response, base_url: str) -> httpx2.Response:
    if response.is_success:
        return response
    try:
        raise Failure.model_validate_json(response.content).as_error()
    except ValidationError:
        raise Unavailable(f"What answers at {base_url} is not an office.") from None
