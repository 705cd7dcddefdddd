"""One (withone.ai), through the routes that its `one` command calls."""

import json
from datetime import datetime
from typing import Any, Generic, TypeVar
from urllib.parse import quote, urlencode

from pydantic import AliasChoices, AwareDatetime, BaseModel, Field

from wuphf_actions.provider import FOUND, Subscription
from wuphf_actions.wire import ProviderFault, Wire
from wuphf_domain.actions.automations import NewTrigger
from wuphf_domain.actions.calls import (
    Account,
    ActionStep,
    Knowledge,
    Operation,
    Provider,
    as_reply,
    filled_path,
)
from wuphf_domain.actions.hearing import OutsideEvent
from wuphf_domain.errors import NotFound
from wuphf_domain.office.config import Config
from wuphf_domain.text import one_line

T = TypeVar("T")

_URL = "https://api.withone.ai"
_RELAYS = "/webhooks/relay"


class _Page(BaseModel, Generic[T]):
    rows: list[T]
    pages: int | None = None


class _Connection(BaseModel):
    platform: str
    key: str
    name: str | None = None
    state: str | None = None


class _Action(BaseModel):
    id: str = Field(validation_alias=AliasChoices("systemId", "_id"))
    title: str
    method: str
    path: str
    tags: list[str] | None = None
    knowledge: str | None = None
    platform: str | None = Field(default=None, alias="connectionPlatform")

    def operation(self, platform: str) -> Operation:
        return Operation(
            platform=(self.platform or platform).lower(),
            action_id=self.id,
            title=one_line(self.title, 120),
            method=self.method.upper(),
            path="/" + self.path.removeprefix("/"),
            tags=tuple(self.tags or ()),
        )


class _Relay(BaseModel):
    id: str
    connection_id: str = Field(alias="connectionId")
    active: bool
    warning: str | None = None


class _Event(BaseModel):
    id: str
    connection_id: str = Field(alias="connectionId")
    event_type: str | None = Field(default=None, alias="eventType")
    at: AwareDatetime = Field(validation_alias=AliasChoices("createdAt", "timestamp"))
    payload: Any = None
    is_signed: bool | None = Field(default=None, alias="signatureValid")


class One:
    name: Provider = "one"

    def __init__(self, config: Config) -> None:
        url = (config.one_base_url or _URL).rstrip("/").removesuffix("/v1")
        self._wire = Wire(self.name, f"{url}/v1", "x-one-secret", config.one_api_key)

    async def accounts(self) -> list[Account]:
        return [
            Account(
                platform=each.platform.lower(),
                key=each.key,
                name=one_line(each.name or ""),
                is_working=each.state != "failed",
            )
            for each in await self._all(_Page[_Connection], "/vault/connections")
        ]

    async def search(self, platform: str, query: str) -> list[Operation]:
        asked = {"query": query, "limit": FOUND, "executeAgent": "true"}
        found = await self._wire.read(list[_Action], f"/available-actions/search/{platform}", params=asked)
        return [each.operation(platform) for each in found]

    async def knowledge(self, platform: str, action_id: str) -> Knowledge:
        rows = (await self._wire.read(_Page[_Action], "/knowledge", params={"_id": action_id})).rows
        if not (found := next((each for each in rows if each.id == action_id), None)):
            raise NotFound(f"One has no action '{action_id}'. Search for its id.")
        return Knowledge(operation=found.operation(platform), text=found.knowledge or "")

    async def execute(self, step: ActionStep, seconds: float) -> object:
        call, operation = step.call, step.operation
        headers = {"x-one-connection-key": call.connection_key or "", "x-one-action-id": operation.action_id}
        path = f"/passthrough{filled_path(operation, call)}"
        if query := _encoded(call.query_params):
            path += f"{'&' if '?' in path else '?'}{query}"
        data, body = call.data, None
        if operation.method not in ("GET", "HEAD"):
            # One's own actions take the connection from the body.
            data = data | {"connectionKey": call.connection_key} if "custom" in operation.tags else data
            body = (_encoded(data) if call.form_encoded else json.dumps(data)) if data else None
        headers["content-type"] = f"application/{'x-www-form-urlencoded' if call.form_encoded else 'json'}"
        return await self._wire.send(operation.method, path, seconds, headers, content=body)

    async def event_types(self, platform: str) -> dict[str, object]:
        names = await self._wire.read(list[str], f"{_RELAYS}/event-types", params={"platform": platform})
        return {name: {} for name in names}

    async def subscribe(self, trigger: NewTrigger, account: Account) -> Subscription:
        wanted = {
            "connectionKey": account.key,
            "createWebhook": True,
            "description": f"WUPHF: {trigger.name}",
            "eventFilters": [trigger.event_type],
            **({"metadata": trigger.config} if trigger.config else {}),
        }
        relay = await self._wire.read(_Relay, _RELAYS, "POST", json=wanted)
        try:
            if relay.warning:
                raise ProviderFault(as_reply(relay.warning, 600), "failed")
            if not relay.active:
                # It forwards nothing: the office fetches the events, and so needs no public address.
                await self._wire.send(
                    "POST", f"{_RELAYS}/{quote(relay.id, safe='')}/activate", json={"actions": []}
                )
        except ProviderFault as fault:
            message = f"One made the relay {relay.id}, which does not work; delete it there. {fault.message}"
            raise ProviderFault(message, "failed", fault.state) from None
        return Subscription(relay.id, f"{relay.connection_id}/{trigger.event_type}")

    async def unsubscribe(self, remote_id: str) -> None:
        await self._wire.send("DELETE", f"{_RELAYS}/{quote(remote_id, safe='')}")

    async def events(self, since: datetime) -> list[OutsideEvent]:
        after = since.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        return [
            OutsideEvent(
                id=each.id,
                source_id=f"{each.connection_id}/{each.event_type}",
                at=each.at,
                payload=each.payload,
            )
            for each in await self._all(_Page[_Event], f"{_RELAYS}/events", after=after)
            if each.is_signed is not False
        ]

    async def _all(self, kind: type[_Page[T]], path: str, **query: str) -> list[T]:
        async def read(cursor: int | None) -> tuple[list[T], int | None]:
            number = cursor or 1
            page = await self._wire.read(kind, path, params={**query, "page": number, "limit": 100})
            return page.rows, number + 1 if number < (page.pages or 1) else None

        return await self._wire.all_pages(read)


def _encoded(values: dict[str, Any]) -> str:
    """A list repeats its name."""
    pairs = (
        (name, each)
        for name, value in values.items()
        for each in (value if isinstance(value, list) else [value])
    )
    return urlencode([(name, each if isinstance(each, str) else json.dumps(each)) for name, each in pairs])
