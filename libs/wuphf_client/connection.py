"""Sending a request, and turning a failure into an `OfficeError`."""

import uuid
from collections.abc import Mapping
from types import TracebackType
from typing import Any, Self

import httpx2
from pydantic import ValidationError

from wuphf_domain.errors import Failure, Unavailable


class Connection:
    def __init__(self, base_url: str, token: str) -> None:
        self._base_url = base_url
        self._http = httpx2.Client(
            base_url=f"{base_url.rstrip('/')}/api",
            headers={"Authorization": f"Bearer {token}"},
            timeout=60,
            # A proxy named in the environment must not be handed the token.
            trust_env=False,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._http.close()

    def _get(self, route: str, query: Mapping[str, Any] | None = None) -> httpx2.Response:
        given = {name: value for name, value in (query or {}).items() if value is not None}
        return self._send(self._http.build_request("GET", route, params=given))

    def _post(self, route: str, body: Mapping[str, Any], key: str | None = None) -> Any:
        return self._send(self._http.build_request("POST", route, json=body, headers=once(key))).json()

    def _send(self, request: httpx2.Request) -> httpx2.Response:
        try:
            response = self._http.send(request)
        except httpx2.TransportError:
            raise Unavailable(f"No office answers at {self._base_url}. Start it with `wuphf up`.") from None
        if response.is_success:
            return response
        try:
            raise Failure.model_validate_json(response.content).as_error()
        except ValidationError:
            raise Unavailable(f"What answers at {self._base_url} is not an office.") from None


def once(key: str | None) -> dict[str, str]:
    return {"Idempotency-Key": key or uuid.uuid4().hex}
