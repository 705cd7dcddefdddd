"""What the office needs of a provider. Whatever goes wrong is a `ProviderFault`."""

from datetime import datetime
from typing import NamedTuple, Protocol

from wuphf_domain.actions.automations import NewTrigger
from wuphf_domain.actions.calls import Account, ActionStep, Knowledge, Operation, Provider
from wuphf_domain.actions.hearing import OutsideEvent

FOUND = 8


class Subscription(NamedTuple):
    remote_id: str
    source_id: str


class ActionProvider(Protocol):
    @property
    def name(self) -> Provider: ...

    async def accounts(self) -> list[Account]: ...

    async def search(self, platform: str, query: str) -> list[Operation]: ...

    async def knowledge(self, platform: str, action_id: str) -> Knowledge: ...

    async def execute(self, step: ActionStep, seconds: float) -> object:
        """With one request."""

    async def event_types(self, platform: str) -> dict[str, object]:
        """By name, what each needs as its config."""

    async def subscribe(self, trigger: NewTrigger, account: Account) -> Subscription: ...

    async def unsubscribe(self, remote_id: str) -> None: ...

    async def events(self, since: datetime) -> list[OutsideEvent]:
        """Of all triggers, in any order."""
