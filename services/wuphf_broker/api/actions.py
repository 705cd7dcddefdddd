"""Actions in outside apps: finding them, asking for them, and deciding on them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, Field

from wuphf_actions.wire import ProviderFault
from wuphf_broker.actions import outside, proposing, records
from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, Command, WithParts
from wuphf_broker.api.reader import AsReader
from wuphf_broker.parts import Parts
from wuphf_domain.actions import proposals
from wuphf_domain.actions.automations import Automations
from wuphf_domain.actions.calls import Account, ActionCall, Key, Knowledge, Operation, Platform
from wuphf_domain.actions.previews import ArgumentEdit, Execution, ShownAction, shown
from wuphf_domain.actions.proposals import Action, ActionChanged
from wuphf_domain.errors import Conflict, Forbidden, Overloaded, Unavailable
from wuphf_domain.text import Text

router = APIRouter(prefix="/actions", tags=["actions"])


class Actions(BaseModel):
    actions: list[ShownAction]


class OneAction(BaseModel):
    action: ShownAction


class Accounts(BaseModel):
    connections: list[Account]


class Operations(BaseModel):
    operations: list[Operation]


class EventTypes(BaseModel):
    event_types: dict[str, object] = Field(description="By name, what each needs as a trigger's config")


class WantedCall(Body, ActionCall):
    dry_run: bool = False


class Approval(Body):
    version: int = Field(description="The one that you have seen")


class ActionEdits(Approval):
    edits: list[ArgumentEdit] = Field(min_length=1, max_length=500)


class Rejection(Body):
    remark: Text = Field(default="", max_length=3000, description="For the agent")


async def _visible(action: str, reader: AsReader, parts: WithParts) -> Action:
    if not reader.sees_channel((found := await records.find_action(parts, action)).channel):
        raise Forbidden(f"{found.id} belongs to one of the owner's DMs.")
    return found


Named = Annotated[Action, Depends(_visible)]


@router.get("")
async def list_actions(
    reader: AsReader,
    parts: WithParts,
    include_done: bool = False,
    limit: Annotated[int, Query(ge=1, le=200)] = 200,
) -> Actions:
    """Oldest first: those that wait, run, or ended in an unknown way; or else the newest of all."""
    found = await records.list_actions(parts, only_open=not include_done, limit=limit)
    return Actions(actions=[shown(each) for each in found if reader.sees_channel(each.channel)])


@router.post("")
async def execute_action(wanted: WantedCall, command: AsCommand, parts: WithParts) -> Execution:
    """A pure read is answered. Anything else becomes an action, which waits for its approval."""
    call = ActionCall(**wanted.model_dump(exclude={"dry_run"}))
    with _provider_faults():
        return await proposing.execute(
            parts, command.origin, command.id, call, dry_run=wanted.dry_run, digest=command.digest(wanted)
        )


@router.get("/connections")
async def list_accounts(parts: WithParts) -> Accounts:
    with _provider_faults():
        return Accounts(connections=await outside.list_accounts(parts))


@router.get("/search")
async def search_operations(
    platform: Platform, q: Annotated[Text, Query(max_length=500)], parts: WithParts
) -> Operations:
    with _provider_faults():
        return Operations(operations=await outside.search(parts, platform, q))


@router.get("/knowledge")
async def read_operation(platform: Platform, action_id: Key, parts: WithParts) -> Knowledge:
    with _provider_faults():
        return await outside.knowledge(parts, platform, action_id)


@router.get("/event-types")
async def list_event_types(platform: Platform, parts: WithParts) -> EventTypes:
    with _provider_faults():
        return EventTypes(event_types=await outside.event_types(parts, platform))


@router.get("/automations")
async def list_automations(parts: WithParts) -> Automations:
    """They are made and deleted by actions of the platform `wuphf`."""
    return await records.read_automations(parts)


@router.get("/{action}")
async def read_action(named: Named) -> OneAction:
    return OneAction(action=shown(named))


@router.post("/{action}/edit")
async def edit_action(named: Named, sent: ActionEdits, command: AsCommand, parts: WithParts) -> OneAction:
    """It makes a new version, and approves nothing."""
    with _provider_faults():
        after = await proposing.edit(
            parts, command.origin, command.id, command.digest(sent), named.id, sent.version, sent.edits
        )
    return OneAction(action=shown(after))


@router.post("/{action}/approve")
async def approve_action(named: Named, seen: Approval, command: AsCommand, parts: WithParts) -> OneAction:
    """409 if it has changed since. The call is made after this has answered."""
    return await _decide(
        parts, command, named.id, partial(proposals.approve, version=seen.version), command.digest(seen)
    )


@router.post("/{action}/reject")
async def reject_action(named: Named, sent: Rejection, command: AsCommand, parts: WithParts) -> OneAction:
    return await _decide(
        parts, command, named.id, partial(proposals.reject, remark=sent.remark), command.digest(sent)
    )


@router.post("/{action}/acknowledge")
async def acknowledge_action(named: Named, command: AsCommand, parts: WithParts) -> OneAction:
    """Takes an unknown outcome out of the inbox."""
    return await _decide(parts, command, named.id, proposals.acknowledge)


async def _decide(
    parts: Parts, command: Command, typed: str, rule: Callable[..., ActionChanged | None], digest: str = ""
) -> OneAction:
    decide: Callable[[Action], ActionChanged | None] = partial(rule, by=command.actor, at=datetime.now(UTC))
    return OneAction(
        action=shown(await records.change_action(parts, command.origin, typed, decide, command.id, digest))
    )


@contextmanager
def _provider_faults() -> Iterator[None]:
    """Only reads are made here. A key that the provider refuses is no 401, which would mean the caller's."""
    try:
        yield
    except ProviderFault as fault:
        kind = Overloaded if fault.status == 429 else Unavailable if fault.state == "retrying" else Conflict
        raise kind(fault.message) from None
