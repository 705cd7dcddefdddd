"""Invites' tokens, passcodes and cookies. Each follows from the guest book and the office's key."""

import hmac
from datetime import datetime

from wuphf_domain.errors import NotFound, Unauthenticated
from wuphf_domain.sharing.guests import Guest, GuestBook, Invite


class Keys:
    def __init__(self, office_key: str) -> None:
        self._key = office_key.encode()

    @property
    def cookie_name(self) -> str:
        """Browsers do not keep cookies apart by port, and two workspaces can share an address."""
        return f"wuphf_human_session_{self._signed('cookie name')[:8]}"

    def token(self, invite: Invite) -> str:
        return f"{invite.id}-{self._signed('invite', invite.id, invite.expires_at.timestamp())[:32]}"

    def passcode(self, invite: Invite) -> str:
        return f"{int(self._signed('passcode', self.token(invite)), 16) % 10**6:06}"

    def cookie(self, guest: Guest) -> str:
        return f"{guest.slug}.{self._signed('session', guest.invite, guest.joined_at.timestamp())}"

    def invite_of(self, book: GuestBook, token: str) -> Invite:
        invite = book.invites.get(token.partition("-")[0])
        if invite is None or not is_same(token, self.token(invite)):
            raise NotFound(
                "This office knows no such invite. Check that the link is whole, or ask for a new one."
            )
        return invite

    def guest_of(self, book: GuestBook, cookie: str, now: datetime) -> Guest:
        guest = book.guests.get(cookie.partition(".")[0])
        if guest is None or not is_same(cookie, self.cookie(guest)) or guest.is_revoked:
            raise Unauthenticated("Your access to this office has ended. Ask its owner for a new invite.")
        if now >= guest.until:
            raise Unauthenticated("Your visit has expired. Ask the office's owner for a new invite.")
        return guest

    def _signed(self, *parts: object) -> str:
        return hmac.new(self._key, " ".join(map(str, parts)).encode(), "sha256").hexdigest()


def is_same(given: str, secret: str) -> bool:
    return given.isascii() and hmac.compare_digest(given, secret)
