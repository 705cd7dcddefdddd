"""A call to the API, described once and with no I/O, so that either client can make it."""

import re
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypeVar
from urllib.parse import quote

import httpx2
from pydantic import TypeAdapter

from wuphf_domain.ids import derive_id

T = TypeVar("T")
U = TypeVar("U")


@dataclass(frozen=True)
class Call(Generic[T]):
    method: str
    route: str
    # Those of httpx's `build_request`.
    options: Mapping[str, Any]
    read: Callable[[httpx2.Response], T]

    def then(self, convert: Callable[[T], U]) -> "Call[U]":
        return Call(self.method, self.route, self.options, lambda response: convert(self.read(response)))

    def giving(self: "Call[httpx2.Response]", kind: type[U], *, at: str | None = None) -> "Call[U]":
        """Its JSON, or one field of that."""
        found = self.then(lambda response: response.json()[at] if at else response.json())
        return found.then(TypeAdapter(kind).validate_python)

    def giving_nothing(self) -> "Call[None]":
        return self.then(lambda _: None)

    def however_long(self) -> Self:
        """For one that waits for a model, or goes through all of history."""
        return replace(self, options={**self.options, "timeout": None})


def request(method: str, route: str, **options: Any) -> Call[httpx2.Response]:
    return Call(method, route, options, lambda response: response)


def get(route: str, query: Mapping[str, Any] | None = None) -> Call[httpx2.Response]:
    given = {name: value for name, value in (query or {}).items() if value is not None}
    return request("GET", route, params=given)


def post(route: str, body: Mapping[str, Any], key: str | None = None) -> Call[httpx2.Response]:
    return request("POST", route, json=body, headers=once(key))


def once(key: str | None) -> dict[str, str]:
    """A header cannot hold every text, such as a file's name, so such a key travels as its digest."""
    if key and not re.fullmatch("[!-~]([ -~]*[!-~])?", key):
        key = derive_id(key)
    return {"Idempotency-Key": key or uuid.uuid4().hex}


def segment(name: str) -> str:
    return quote(name, safe="")
