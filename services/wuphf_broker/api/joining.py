"""The guests' side of sharing."""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Header, Request, Response
from pydantic import BaseModel, Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_broker.api.reader import AsReader, is_by_tunnel
from wuphf_bus.envelope import Origin
from wuphf_domain.errors import Invalid
from wuphf_domain.ids import derive_id
from wuphf_domain.office.roster import OWNER, SYSTEM
from wuphf_domain.operations import Done
from wuphf_domain.sharing import guests, invites
from wuphf_domain.sharing.guests import SESSION, Role
from wuphf_domain.sharing.invites import NAME_CHARACTERS, Knock
from wuphf_domain.text import Text

router = APIRouter(tags=["sharing"])
open_router = APIRouter(tags=["sharing"])


class Me(BaseModel):
    actor: str
    role: Literal["owner", Role]
    names: dict[str, str] = Field(description="The owner's as `you`, and each guest's by their slug")


class Welcome(BaseModel):
    needs_passcode: bool
    name: str | None = Field(description="Of a guest who is invited back")


class Arrival(Body):
    display_name: Text = Field(default="", max_length=NAME_CHARACTERS)
    passcode: Text = Field(default="", max_length=40)


class Joined(BaseModel):
    actor: str


@router.get("/whoami")
async def read_me(reader: AsReader, parts: WithParts) -> Me:
    names = {slug: guest.name for slug, guest in (await parts.guests.book()).guests.items()}
    owner = (await parts.config.current()).owner_name or "Owner"
    return Me(
        actor=reader.actor, role=reader.guest.role if reader.guest else "owner", names=names | {OWNER: owner}
    )


@router.post("/leave")
async def leave(reader: AsReader, command: AsCommand, parts: WithParts) -> Done:
    """A guest revokes their own access."""
    if reader.guest is None:
        raise Invalid("Only a guest can leave.")
    await parts.guests.change(partial(guests.revoke, typed=reader.guest.slug), command.origin)
    return Done()


@open_router.get("/join/{token}")
async def read_invite(token: str, request: Request, parts: WithParts) -> Welcome:
    """It does not use the invite up, so a chat program may preview the link."""
    with _one_try(request):
        book = await parts.guests.book()
        invite = invites.check_open(parts.guests.keys.invite_of(book, token), datetime.now(UTC))
    name = book.guest(invite.guest).name if invite.guest else None
    return Welcome(needs_passcode=invite.has_passcode or is_by_tunnel(request.scope), name=name)


@open_router.post("/join/{token}")
async def join(
    token: str,
    arrival: Arrival,
    request: Request,
    response: Response,
    parts: WithParts,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> Joined:
    """Sets the guest's cookie."""
    keys = parts.guests.keys
    knock = Knock(
        # With the passcode, so that a repeat must know it too.
        request_id=derive_id(token, idempotency_key or uuid.uuid4().hex, arrival.passcode),
        token=token,
        name=arrival.display_name,
        passcode=arrival.passcode,
        is_by_tunnel=is_by_tunnel(request.scope),
        at=datetime.now(UTC),
    )
    with _one_try(request):
        book = await parts.guests.change(partial(invites.join, knock=knock, keys=keys), Origin(SYSTEM))
        guest = invites.admitted(book, knock, keys)
    response.set_cookie(
        keys.cookie_name,
        keys.cookie(guest),
        # The office ends a guest's sooner, but they may be made a member.
        max_age=int(SESSION["member"].total_seconds()),
        httponly=True,
        samesite="strict",
        secure=knock.is_by_tunnel or request.headers.get("origin", "").startswith("https:"),
    )
    return Joined(actor=guest.actor)


@contextmanager
def _one_try(request: Request) -> Iterator[None]:
    """Only Cloudflare's header is believed, and only from its tunnel."""
    address = request.client.host if request.client else ""
    if is_by_tunnel(request.scope):
        address = request.headers.get("cf-connecting-ip", address)
    tries = request.app.state.parts.guests.tries
    tries.take(address, time.monotonic())
    yield
    tries.give_back(address)
