"""Making an invite, and joining by one."""

import unicodedata
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from wuphf_domain.errors import Conflict, Invalid, NotFound, Overloaded
from wuphf_domain.sharing.guests import MOST_GUESTS, Guest, GuestBook, GuestsChanged, Invite, slug_for
from wuphf_domain.sharing.keys import Keys, is_same
from wuphf_domain.text import one_line

VALID_FOR = timedelta(hours=24)
TRIES_AN_INVITE = 5
NAME_CHARACTERS = 60
_MOST_INVITES = 100
# So that whoever comes late is told why the link is dead.
_KEPT_FOR = timedelta(days=7)

InviteState = Literal["open", "used", "withdrawn", "locked", "expired"]
_WHY_NOT: dict[InviteState, str] = {
    "used": "This invite has been used, and works only once.",
    "withdrawn": "This invite was withdrawn.",
    "locked": f"This invite is locked after {TRIES_AN_INVITE} wrong passcodes.",
    "expired": "This invite has expired: it was good for 24 hours.",
}


@dataclass(frozen=True)
class Knock:
    request_id: str
    token: str
    name: str
    passcode: str
    is_by_tunnel: bool
    at: datetime


def state_of(invite: Invite, now: datetime) -> InviteState:
    states: dict[InviteState, object] = {
        "used": invite.used_in,
        "withdrawn": invite.is_withdrawn,
        "locked": invite.wrong_tries >= TRIES_AN_INVITE,
        "expired": now >= invite.expires_at,
    }
    return next((state for state, holds in states.items() if holds), "open")


def check_open(invite: Invite, now: datetime) -> Invite:
    if (state := state_of(invite, now)) != "open":
        raise Conflict(f"{_WHY_NOT[state]} Ask the office's owner for a new one.")
    return invite


def make(book: GuestBook, new: Invite, now: datetime) -> GuestsChanged | None:
    if new.id in book.invites:
        return None
    valid = {key: each for key, each in book.invites.items() if state_of(each, now) == "open"}
    if len(valid) >= _MOST_INVITES:
        raise Overloaded(f"{_MOST_INVITES} invites are open, which is the limit. Withdraw some.")
    recent = [each for each in book.invites.values() if now < each.expires_at + _KEPT_FOR][-_MOST_INVITES:]
    pruned = book.model_copy(update={"invites": valid | {each.id: each for each in recent}})
    return GuestsChanged(book=pruned.with_invite(new), change=f"made invite {new.id}")


def withdraw(book: GuestBook, invite_id: str) -> GuestsChanged | None:
    if invite_id not in book.invites:
        raise NotFound(f"There is no invite '{one_line(invite_id, 64)}'. `wuphf share list` names them.")
    after = book.withdrawing({invite_id})
    return None if after == book else GuestsChanged(book=after, change=f"withdrew invite {invite_id}")


def join(book: GuestBook, knock: Knock, keys: Keys) -> GuestsChanged | None:
    """A wrong passcode is an event too, so that guesses sent side by side are all counted."""
    invite = keys.invite_of(book, knock.token)
    if invite.used_in == knock.request_id:
        return None
    check_open(invite, knock.at)
    guest = _arriving(book, invite, knock)
    if (invite.has_passcode or knock.is_by_tunnel) and not is_same(
        _digits(knock.passcode), keys.passcode(invite)
    ):
        tried = invite.model_copy(update={"wrong_tries": invite.wrong_tries + 1})
        return GuestsChanged(book=book.with_invite(tried), change=f"a wrong passcode for invite {invite.id}")
    used = invite.model_copy(update={"used_in": knock.request_id})
    return GuestsChanged(book=book.with_invite(used).with_guest(guest), change=f"{guest.slug} joined")


def admitted(book: GuestBook, knock: Knock, keys: Keys) -> Guest:
    """Once `join` has been recorded."""
    invite = keys.invite_of(book, knock.token)
    guest = next((each for each in book.guests.values() if each.invite == invite.id), None)
    if guest and invite.used_in == knock.request_id:
        return guest
    left = TRIES_AN_INVITE - check_open(invite, knock.at).wrong_tries
    raise Invalid(f"The passcode is wrong. Tries left for this invite: {left}.")


def _arriving(book: GuestBook, invite: Invite, knock: Knock) -> Guest:
    fresh = {"invite": invite.id, "joined_at": knock.at, "is_revoked": False}
    if invite.guest:
        return book.guest(invite.guest).model_copy(update=fresh)
    # Marks that turn the direction of text could make one name look like another.
    visible = "".join(c for c in knock.name if unicodedata.category(c) != "Cf" or c in "\u200c\u200d")
    if not any(map(str.isalnum, name := one_line(visible, NAME_CHARACTERS))):
        raise Invalid("Give your name, so that the team knows who is writing.")
    if sum(not each.is_revoked and knock.at < each.until for each in book.guests.values()) >= MOST_GUESTS:
        raise Conflict(f"The office has {MOST_GUESTS} guests, which is the limit.")
    return Guest(slug=slug_for(name, book.guests), name=name, invite=invite.id, joined_at=knock.at)


def _digits(typed: str) -> str:
    """As people paste or type it: in groups, or in the digits of their own script."""
    if len(digits := "".join(str(int(c)) for c in typed if c.isdecimal())) != 6:
        raise Invalid("The passcode has six digits. Whoever invited you has it.")
    return digits
