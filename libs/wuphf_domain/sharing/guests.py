"""The guest book. Each event holds all of it, and no secret: those are derived, in `keys.py`."""

import re
from collections.abc import Container
from datetime import datetime, timedelta
from itertools import count
from typing import Literal

from anyascii import anyascii
from pydantic import Field

from wuphf_domain.errors import Conflict, NotFound
from wuphf_domain.office.roster import GUEST_PREFIX, KEPT_NAMES, MEMBER_PREFIX
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import one_line

GUESTS_SUBJECT = "office.guests"
MOST_GUESTS = 100

Role = Literal["guest", "member"]
SESSION: dict[Role, timedelta] = {"guest": timedelta(days=7), "member": timedelta(days=90)}


class Guest(Value):
    slug: str
    name: str
    role: Role = "guest"
    invite: str = Field(description="The one by which they came last")
    joined_at: datetime
    is_revoked: bool = False

    @property
    def actor(self) -> str:
        return (MEMBER_PREFIX if self.role == "member" else GUEST_PREFIX) + self.slug

    @property
    def until(self) -> datetime:
        return self.joined_at + SESSION[self.role]


class Invite(Value):
    id: str
    expires_at: datetime
    has_passcode: bool
    guest: str | None = Field(default=None, description="Who comes back by it, under their old name")
    wrong_tries: int = 0
    is_withdrawn: bool = False
    # The request that used it, whose repeat is let in too.
    used_in: str | None = None


class GuestBook(Value):
    # Those who were revoked stay, so that no one else is given their names.
    guests: dict[str, Guest] = Field(default_factory=dict)
    invites: dict[str, Invite] = Field(default_factory=dict)
    # Where guests are listened for, also after a restart.
    address: tuple[str, int] | None = None
    # The owner's own, in front of the usual port. Without one, no cookie works there.
    proxy: str | None = None

    def guest(self, typed: str) -> Guest:
        if (found := self.guests.get(slug_in(typed))) is None:
            raise NotFound(f"There is no guest '{one_line(typed, 64)}'. `wuphf share list` names them.")
        return found

    def with_guest(self, guest: Guest) -> "GuestBook":
        return self.model_copy(update={"guests": self.guests | {guest.slug: guest}})

    def with_invite(self, invite: Invite) -> "GuestBook":
        return self.model_copy(update={"invites": self.invites | {invite.id: invite}})

    def withdrawing(self, ids: Container[str]) -> "GuestBook":
        invites = {
            key: invite.model_copy(update={"is_withdrawn": True}) if key in ids else invite
            for key, invite in self.invites.items()
        }
        return self.model_copy(update={"invites": invites})


class GuestsChanged(Payload):
    TYPE = "wuphf.guests.changed.v1"

    book: GuestBook
    change: str

    @property
    def subject(self) -> str:
        return GUESTS_SUBJECT

    def describe(self) -> str:
        return self.change


def slug_in(typed: str) -> str:
    """Also in an actor, as chat and git show them."""
    return typed.rpartition(":")[2].lower()


def slug_for(name: str, taken: Container[str]) -> str:
    stem = "-".join(re.findall("[a-z0-9]+", anyascii(name).lower()))[:40].rstrip("-") or "guest"
    slugs = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
    return next(slug for slug in slugs if slug not in taken and slug not in KEPT_NAMES)


def set_role(book: GuestBook, typed: str, role: Role) -> GuestsChanged | None:
    if (guest := book.guest(typed)).is_revoked:
        raise Conflict(f"{guest.slug} was revoked. `wuphf share --again {guest.slug}` invites them back.")
    if guest.role == role:
        return None
    changed = guest.model_copy(update={"role": role})
    return GuestsChanged(book=book.with_guest(changed), change=f"made {guest.slug} a {role}")


def revoke(book: GuestBook, typed: str) -> GuestsChanged | None:
    """With every invite that would bring them back."""
    guest = book.guest(typed)
    after = book.with_guest(guest.model_copy(update={"is_revoked": True, "role": "guest"})).withdrawing(
        {key for key, invite in book.invites.items() if invite.guest == guest.slug}
    )
    return None if after == book else GuestsChanged(book=after, change=f"revoked {guest.slug}")


def listen_at(book: GuestBook, address: tuple[str, int]) -> GuestsChanged | None:
    if book.address == address:
        return None
    return GuestsChanged(book=book.model_copy(update={"address": address}), change=f"shared at {address[0]}")


def share_by(book: GuestBook, proxy: str) -> GuestsChanged | None:
    if book.proxy == proxy:
        return None
    return GuestsChanged(book=book.model_copy(update={"proxy": proxy}), change=f"shared at {proxy}")


def stop_sharing(book: GuestBook) -> GuestsChanged | None:
    after = book.withdrawing(book.invites).model_copy(update={"address": None, "proxy": None})
    return None if after == book else GuestsChanged(book=after, change="stopped sharing")
