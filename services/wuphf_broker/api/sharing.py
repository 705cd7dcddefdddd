"""The owner's side of sharing: invites, guests, and where they are listened for."""

from datetime import UTC, datetime
from functools import partial
from urllib.parse import urlsplit

from fastapi import APIRouter, Request

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, Command, WithParts
from wuphf_broker.parts import Parts
from wuphf_broker.sharing.interfaces import interfaces
from wuphf_domain.errors import Invalid
from wuphf_domain.ids import derive_id
from wuphf_domain.sharing import addresses, guests, invites
from wuphf_domain.sharing.guests import GuestBook, Invite, Role
from wuphf_domain.sharing.views import (
    TUNNEL_WARNING,
    InviteWish,
    ListedGuest,
    ListedInvite,
    NewInvite,
    Sharing,
)

router = APIRouter(tags=["sharing"])


class InviteRequest(Body, InviteWish):
    pass


class NewRole(Body):
    role: Role


@router.get("/share")
async def read_sharing(parts: WithParts) -> Sharing:
    return _told(parts, await parts.guests.book())


@router.post("/share/invites")
async def make_invite(
    wish: InviteRequest, request: Request, command: AsCommand, parts: WithParts
) -> NewInvite:
    """Begins to listen for guests, if need be. The invite works once, for 24 hours."""
    returning = (await parts.guests.book()).guest(wish.guest).slug if wish.guest else None
    if wish.via == "proxy":
        base = _proxy(wish.url, request.app.state.hosts)
        await parts.guests.change(partial(guests.share_by, proxy=base), command.origin)
    else:
        base = await _gate(parts, command, wish)
    now = datetime.now(UTC)
    new = Invite(
        id=derive_id(command.id, command.digest(wish))[:12],
        expires_at=now + invites.VALID_FOR,
        has_passcode=wish.via != "network",
        guest=returning,
    )
    book = await parts.guests.change(partial(invites.make, new=new, now=now), command.origin)
    invite, keys = book.invites[new.id], parts.guests.keys
    return NewInvite(
        id=invite.id,
        url=f"{base}/join/{keys.token(invite)}",
        passcode=keys.passcode(invite) if invite.has_passcode else None,
        expires_at=invite.expires_at,
    )


@router.delete("/share/invites/{invite_id}")
async def withdraw_invite(invite_id: str, command: AsCommand, parts: WithParts) -> Sharing:
    return _told(
        parts, await parts.guests.change(partial(invites.withdraw, invite_id=invite_id), command.origin)
    )


@router.post("/share/stop")
async def stop_sharing(command: AsCommand, parts: WithParts) -> Sharing:
    """Stops listening, ends the tunnel and withdraws every invite. Guests are not revoked."""
    await parts.gates.close()
    return _told(parts, await parts.guests.change(guests.stop_sharing, command.origin))


@router.post("/guests/{slug}")
async def set_role(slug: str, new: NewRole, command: AsCommand, parts: WithParts) -> Sharing:
    """A member reviews and approves, as the owner does."""
    decide = partial(guests.set_role, typed=slug, role=new.role)
    return _told(parts, await parts.guests.change(decide, command.origin))


@router.delete("/guests/{slug}")
async def revoke_guest(slug: str, command: AsCommand, parts: WithParts) -> Sharing:
    """Their next request is refused, and their stream of events ends."""
    return _told(parts, await parts.guests.change(partial(guests.revoke, typed=slug), command.origin))


async def _gate(parts: Parts, command: Command, wish: InviteWish) -> str:
    if wish.via == "tunnel":
        if not wish.confirmed:
            raise Invalid(f"{TUNNEL_WARNING} To agree, send `confirmed`.")
        return await parts.gates.open_tunnel()
    if not (wish.bind or wish.port) and (url := parts.gates.urls.get("network")):
        addresses.check_again(interfaces(), urlsplit(url).hostname or "", unsafe_lan=wish.unsafe_lan)
        return url
    host = addresses.choose(interfaces(), wish.bind, unsafe_lan=wish.unsafe_lan)
    url = await parts.gates.open_network(address := (host, wish.port or parts.gates.usual_port))
    await parts.guests.change(partial(guests.listen_at, address=address), command.origin)
    return url


def _proxy(url: str, hosts: frozenset[str]) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or parts.path.strip("/") or parts.hostname not in hosts:
        raise Invalid("The url must be http:// or https:// and a host in WUPHF_ALLOWED_HOSTS, with no path.")
    return f"{parts.scheme}://{parts.netloc}"


def _told(parts: Parts, book: GuestBook) -> Sharing:
    now = datetime.now(UTC)
    return Sharing(
        addresses={**parts.gates.urls, "proxy": book.proxy} if book.proxy else parts.gates.urls,
        invites=[
            ListedInvite(state=invites.state_of(each, now), **dict(each)) for each in book.invites.values()
        ],
        guests=[ListedGuest.of(each, now) for each in book.guests.values()],
    )
