"""Composio, through version 3.1 of its API."""

import json
from contextlib import suppress
from datetime import datetime
from typing import Any, Generic, TypeVar
from urllib.parse import quote

from pydantic import AwareDatetime, BaseModel, Field

from wuphf_actions.provider import FOUND, Subscription
from wuphf_actions.wire import ProviderFault, Wire
from wuphf_domain.actions.automations import NewTrigger
from wuphf_domain.actions.calls import Account, ActionStep, Knowledge, Operation, Provider, as_reply
from wuphf_domain.actions.hearing import OutsideEvent
from wuphf_domain.errors import NotFound
from wuphf_domain.office.config import Config
from wuphf_domain.text import one_line

T = TypeVar("T")

_URL = "https://backend.composio.dev"


class _Page(BaseModel, Generic[T]):
    items: list[T]
    next_cursor: str | None = None


class _Toolkit(BaseModel):
    slug: str


class _Account(BaseModel):
    """Without its `state`, which holds the app's tokens."""

    id: str
    toolkit: _Toolkit
    status: str
    user_id: str = ""
    alias: str | None = None
    is_disabled: bool = False


class _Tool(BaseModel):
    slug: str
    name: str
    toolkit: _Toolkit
    description: str = ""
    version: str = ""
    tags: list[str] = []
    no_auth: bool = False
    input_parameters: dict[str, Any] = {}

    @property
    def operation(self) -> Operation:
        required = self.input_parameters.get("required")
        return Operation(
            platform=self.toolkit.slug.lower(),
            action_id=self.slug,
            title=one_line(self.name, 120),
            version=self.version,
            tags=tuple(self.tags),
            required=tuple(f"data.{name}" for name in required) if isinstance(required, list) else (),
            needs_account=not self.no_auth,
        )


class _Executed(BaseModel):
    successful: bool
    data: Any = None
    error: Any = None


class _EventType(BaseModel):
    slug: str
    config: dict[str, Any] = {}


class _Upserted(BaseModel):
    trigger_id: str


class _Meta(BaseModel):
    trigger_id: str | None = Field(default=None, alias="triggerNanoId")
    as_sent: str | None = Field(default=None, alias="triggerClientPayload")
    as_received: str | None = Field(default=None, alias="triggerProviderPayload")


class _Logged(BaseModel):
    id: str
    at: AwareDatetime = Field(alias="createdAt")
    meta: _Meta


class _Log(BaseModel):
    data: list[_Logged] | None = None
    next_cursor: str | None = Field(default=None, alias="nextCursor")


class Composio:
    name: Provider = "composio"

    def __init__(self, config: Config) -> None:
        url = (config.composio_base_url or _URL).rstrip("/").partition("/api/v3")[0]
        self._wire = Wire(self.name, f"{url}/api/v3.1", "x-api-key", config.composio_api_key)
        self._user = config.composio_user_id

    async def accounts(self) -> list[Account]:
        whose = {"user_ids": self._user} if self._user else {}
        return [
            Account(
                platform=each.toolkit.slug.lower(),
                key=each.id,
                name=one_line(each.alias or each.user_id),
                is_working=each.status == "ACTIVE" and not each.is_disabled,
                user_id=each.user_id,
            )
            for each in await self._all(_Page[_Account], "/connected_accounts", **whose)
        ]

    async def search(self, platform: str, query: str) -> list[Operation]:
        asked = {"toolkit_slug": platform, "query": query, "limit": FOUND}
        return [
            each.operation for each in (await self._wire.read(_Page[_Tool], "/tools", params=asked)).items
        ]

    async def knowledge(self, platform: str, action_id: str) -> Knowledge:
        try:
            tool = await self._wire.read(_Tool, f"/tools/{quote(action_id, safe='')}")
        except ProviderFault as fault:
            if fault.status != 404:
                raise
            raise NotFound(f"Composio has no action '{action_id}'. Search {platform} for its id.") from None
        return Knowledge(
            operation=tool.operation, text=f"{tool.description}\ndata: {json.dumps(tool.input_parameters)}"
        )

    async def execute(self, step: ActionStep, seconds: float) -> object:
        whose = {
            "connected_account_id": step.call.connection_key,
            "user_id": step.account.user_id if step.account else self._user,
            "version": step.operation.version,
        }
        asked = {"arguments": step.call.data, **{name: value for name, value in whose.items() if value}}
        path = f"/tools/execute/{quote(step.operation.action_id, safe='')}"
        executed = await self._wire.read(_Executed, path, "POST", seconds=seconds, json=asked)
        if not executed.successful:
            # A tool may be several requests, and this does not say which of them failed.
            raise ProviderFault(
                f"Composio says that it failed: {as_reply(executed.error or executed.data, 600)}", "failed"
            )
        return executed.data

    async def event_types(self, platform: str) -> dict[str, object]:
        found = await self._all(_Page[_EventType], "/triggers_types", toolkit_slugs=platform)
        return {each.slug: each.config for each in found}

    async def subscribe(self, trigger: NewTrigger, account: Account) -> Subscription:
        path = f"/trigger_instances/{quote(trigger.event_type, safe='')}/upsert"
        wanted = {"connected_account_id": account.key, "trigger_config": trigger.config}
        made = await self._wire.read(_Upserted, path, "POST", json=wanted)
        return Subscription(made.trigger_id, made.trigger_id)

    async def unsubscribe(self, remote_id: str) -> None:
        await self._wire.send("DELETE", f"/trigger_instances/manage/{quote(remote_id, safe='')}")

    async def events(self, since: datetime) -> list[OutsideEvent]:
        """From the log: webhooks need a public address, and the socket keeps nothing while we are away."""

        async def read(cursor: str | None) -> tuple[list[_Logged], str | None]:
            asked = {"from": int(since.timestamp() * 1000), "limit": 50, "include_payload": True}
            log = await self._wire.read(
                _Log, "/internal/trigger/logs", "POST", json=asked | ({"cursor": cursor} if cursor else {})
            )
            return log.data or [], log.next_cursor

        return [
            OutsideEvent(id=each.id, source_id=each.meta.trigger_id, at=each.at, payload=_opened(payload))
            for each in await self._wire.all_pages(read)
            if each.meta.trigger_id and (payload := each.meta.as_sent or each.meta.as_received)
        ]

    async def _all(self, kind: type[_Page[T]], path: str, **query: str) -> list[T]:
        async def read(cursor: str | None) -> tuple[list[T], str | None]:
            asked = {**query, "limit": 50, **({"cursor": cursor} if cursor else {})}
            page = await self._wire.read(kind, path, params=asked)
            return page.items, page.next_cursor

        return await self._wire.all_pages(read)


def _opened(payload: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(payload)
    return payload
