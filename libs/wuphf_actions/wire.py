"""One request to a provider, and what its failure says about whether anything happened."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import httpx2
from pydantic import SecretStr, TypeAdapter, ValidationError

from wuphf_domain.actions.calls import Provider, as_reply
from wuphf_domain.actions.proposals import Ending
from wuphf_domain.connections import State
from wuphf_domain.errors import OfficeError
from wuphf_domain.masking import without
from wuphf_domain.text import is_binary, one_line

T = TypeVar("T")

LOOK_SECONDS = 15
_REPLY_BYTES = 8 * 1024 * 1024
_MOST_PAGES = 500
_LONGEST_WAIT = 3600
# Of the other 4xx, some come after a timeout or half of the work.
_TURNED_AWAY = (400, 401, 402, 403, 404, 405, 406, 410, 411, 413, 414, 415, 422, 429, 431)
_NEVER_SENT = (
    httpx2.ConnectError,
    httpx2.ConnectTimeout,
    httpx2.ProxyError,
    httpx2.UnsupportedProtocol,
    httpx2.InvalidURL,
)

_certificates = cache(httpx2.create_ssl_context)


class ProviderFault(OfficeError):
    """Never an `Unavailable`, which the office would try again."""

    def __init__(
        self, message: str, ending: Ending, state: State = "up", status: int = 0, wait: int = 0
    ) -> None:
        super().__init__(message)
        self.ending = ending
        # Of the provider itself, which is up if it only refuses what was asked.
        self.state = state
        self.status = status
        self.wait = wait


@dataclass(frozen=True)
class Wire:
    provider: Provider
    base_url: str
    key_header: str
    key: SecretStr | None

    async def read(self, kind: type[T], path: str, method: str = "GET", **options: Any) -> T:
        return self.parsed(kind, await self.send(method, path, **options))

    def parsed(self, kind: type[T], reply: object) -> T:
        try:
            return TypeAdapter(kind).validate_python(reply)
        except ValidationError:
            what = "an empty reply" if reply == "" else "a reply that its API does not describe"
            message = f"{self._name} sent {what}. If it lasts, check `{self.provider}_base_url`."
            raise ProviderFault(message, "unknown", "retrying") from None

    async def send(
        self,
        method: str,
        path: str,
        seconds: float = LOOK_SECONDS,
        headers: Mapping[str, str] = {},
        **options: Any,
    ) -> object:
        """Its JSON, or else its text. A connection of its own cannot have gone stale."""
        key = self.key.get_secret_value().strip() if self.key else ""
        if not (key.isascii() and key.isprintable()):
            raise ProviderFault(
                f"`{self.provider}_api_key` holds a character that no key has.", "refused", "refused"
            )
        timeout = httpx2.Timeout(None, connect=min(10, seconds / 2))
        try:
            async with (
                asyncio.timeout(seconds),
                httpx2.AsyncClient(timeout=timeout, verify=_certificates()) as client,
                client.stream(
                    method, self.base_url + path, headers={**headers, self.key_header: key}, **options
                ) as response,
            ):
                body = await _body(response)
        except _NEVER_SENT as error:
            message = f"{self._name} could not be reached ({type(error).__name__})."
            raise ProviderFault(message, "refused", "retrying") from None
        except (httpx2.HTTPError, TimeoutError) as error:
            what = f"did not answer in {seconds:g} s" if isinstance(error, TimeoutError) else "broke off"
            raise ProviderFault(f"{self._name} {what}.", "unknown", "retrying") from None
        reply = _opened(body, key)
        if not response.is_success:
            raise self._fault(response, reply)
        return reply

    async def all_pages(self, read: Callable[[Any], Awaitable[tuple[list[T], Any]]]) -> list[T]:
        """`read` gives a page's items and the next one's cursor. The first cursor is None."""
        cursors, found = [None], []
        while len(cursors) <= _MOST_PAGES:
            items, cursor = await read(cursors[-1])
            found += items
            if not cursor:
                return found
            if cursor in cursors:
                break
            cursors.append(cursor)
        raise ProviderFault(f"{self._name}'s pages do not end.", "refused", "retrying")

    @property
    def _name(self) -> str:
        return self.provider.title()

    def _fault(self, response: httpx2.Response, reply: object) -> ProviderFault:
        status, after = response.status_code, response.headers.get("retry-after", "")
        wait = min(int(after[:9]), _LONGEST_WAIT) if after.isdecimal() else 0
        state: State = "up" if 400 <= status < 500 else "retrying"
        what = f"answered {status}"
        if status == 401:
            state, what = (
                "refused",
                f"refused the key, or the app its login (401). Check `{self.provider}_api_key`",
            )
        elif status in (402, 403):
            state, what = "refused", f"does not allow this ({status}). Check the key's access and the plan"
        elif status == 429:
            state, what = "retrying", f"is limiting requests (429){f', for {wait} s' if wait else ''}"
        said = one_line(as_reply(_reason(reply), 600), 600)
        message = f"{self._name} {what}.{f' It said: {said}' if said else ''}"
        return ProviderFault(message, "refused" if status in _TURNED_AWAY else "unknown", state, status, wait)


async def _body(response: httpx2.Response) -> bytes:
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > _REPLY_BYTES:
            return f"(a reply of over {_REPLY_BYTES:,} bytes)".encode()
    return bytes(body)


def _opened(body: bytes, key: str) -> object:
    if is_binary(body):
        return f"(a file of {len(body):,} bytes)"
    # A short one would be found in ordinary words.
    text = without(body.decode(errors="replace"), {"key": key} if len(key) >= 8 else {})
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _reason(reply: object) -> object:
    match reply:
        case {"error": {"message": str(message), "errors": [*errors]}}:
            return " ".join([message, *map(str, errors)])
        case {"error": {"message": str(message)}} | {"message": str(message)}:
            return message
    return reply
