"""One request to Nex's developer API. Its makers publish no client library."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import partial
from typing import Any, TypeVar

import httpx2
from pydantic import BaseModel, ValidationError

from wuphf_domain.errors import Invalid
from wuphf_domain.office.config import Config
from wuphf_domain.text import one_line
from wuphf_memories.backend import CALL_SECONDS, MemoryFault, Patience

Reply = TypeVar("Reply", bound=BaseModel)

WRITE_ROUTE = "/v1/context/text"
# They need no body to say that a write was taken.
_ACCEPTED = (201, 202, 204)
_SET_KEY = "Set one with `wuphf config set api_key`."
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_LONGEST_RETRY_AFTER = 3600


class LacksScope(MemoryFault):
    pass


class NexApi:
    def __init__(self, http: httpx2.AsyncClient, key: str, patience: Patience) -> None:
        self._http = http
        self._key = key
        self._patience = patience

    async def get(self, route: str, reply: type[Reply], **query: str | int) -> Reply:
        return await self._patience.tried(partial(self._send, "GET", route, reply, params=query))

    async def post(self, route: str, reply: type[Reply], **body: object) -> Reply:
        return await self._patience.tried(partial(self._send, "POST", route, reply, json=body))

    async def _send(self, method: str, route: str, reply: type[Reply], **options: Any) -> Reply:
        try:
            async with asyncio.timeout(CALL_SECONDS):
                response = await self._http.request(method, route, **options)
        except TimeoutError:
            raise MemoryFault("retrying", f"Nex gave no answer in {CALL_SECONDS} seconds.") from None
        except httpx2.RequestError as error:
            cause = self._shown(str(error) or type(error).__name__)
            raise MemoryFault("retrying", f"The connection to Nex failed: {cause}") from None
        if not response.is_success:
            raise self._failure(route, response)
        try:
            is_bare = response.status_code in _ACCEPTED and not response.content
            return reply.model_validate_json("{}" if is_bare and route == WRITE_ROUTE else response.content)
        except ValidationError:
            what = "is not in the form that its API describes" if response.content else "is empty"
            raise MemoryFault("retrying", f"Nex's reply to {route} {what}.") from None

    def _failure(self, route: str, response: httpx2.Response) -> Invalid | MemoryFault:
        status, said = response.status_code, ""
        with suppress(ValueError, KeyError, TypeError):
            said = f": {self._shown(str(response.json()['message']))}"
        answer = f"({status}{said})"
        if status == 401:
            return MemoryFault("refused", f"Nex refuses the key {answer}. {_SET_KEY}")
        if status == 403:
            return LacksScope("refused", f"The key may not use {route} {answer}. Give it the scope, in Nex.")
        if status in (400, 413, 422):
            return Invalid(f"Nex refuses the request to {route} {answer}.")
        if status == 429:
            wait = _retry_after(response)
            return MemoryFault("retrying", f"Nex asks for fewer requests {answer}.", retry_after=wait)
        if status == 408 or status >= 500:
            return MemoryFault("retrying", f"Nex has failed {answer}.", retry_after=_retry_after(response))
        return MemoryFault("refused", f"Nex does not serve {route} {answer}. Check `nex_base_url`.")

    def _shown(self, text: str) -> str:
        return one_line(text.replace(self._key, "[the key]"))


@asynccontextmanager
async def nex_api(config: Config, patience: Patience) -> AsyncIterator[NexApi]:
    if config.no_nex:
        raise MemoryFault("refused", "Nex is switched off, by --no-nex or the setting `no_nex`.")
    if not (key := config.api_key.get_secret_value().strip() if config.api_key else ""):
        raise MemoryFault("refused", f"There is no key for Nex. {_SET_KEY}")
    if not re.fullmatch("[!-~]+", key):
        raise MemoryFault("refused", f"The key for Nex holds a character that no key has. {_SET_KEY}")
    try:
        url = httpx2.URL(config.nex_base_url)
    except httpx2.InvalidURL:
        raise MemoryFault("refused", "`nex_base_url` is no address.") from None
    async with httpx2.AsyncClient(
        base_url=url,
        headers={"Authorization": f"Bearer {key}"},
        timeout=None,
        # A proxy cannot reach this machine's own servers.
        trust_env=url.host not in _LOOPBACK,
    ) as http:
        yield NexApi(http, key, patience)


def _retry_after(response: httpx2.Response) -> float:
    given, seconds = response.headers.get("Retry-After", ""), 0.0
    with suppress(ValueError, TypeError, OverflowError):
        if given.isdecimal():
            seconds = float(given)
        else:
            seconds = (parsedate_to_datetime(given) - datetime.now(UTC)).total_seconds()
    return min(seconds, _LONGEST_RETRY_AFTER)
