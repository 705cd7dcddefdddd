"""What is asked of sharing, and told of it."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from wuphf_domain.payloads import Value
from wuphf_domain.sharing.guests import Guest, Role
from wuphf_domain.sharing.invites import InviteState
from wuphf_domain.text import Text

Via = Literal["network", "tunnel", "proxy"]

TUNNEL_WARNING = (
    "A tunnel gives this office a public address, on which anyone can reach its sign-in page. All that "
    "guests read and write passes through Cloudflare, under its terms. Joining takes the link and a passcode."
)


class InviteWish(Value):
    via: Via = "network"
    bind: Text = Field(default="", max_length=64, description="An address or an interface of this machine")
    port: int | None = Field(default=None, ge=1, le=65_535, description="By default, that of the web page")
    unsafe_lan: bool = False
    confirmed: bool = Field(default=False, description=f"For a tunnel. {TUNNEL_WARNING}")
    url: Text = Field(default="", max_length=300, description="Where your own proxy serves the office")
    guest: Text | None = Field(default=None, max_length=80, description="To invite back, under their name")


class NewInvite(Value):
    id: str
    url: str
    passcode: str | None
    expires_at: datetime


class ListedInvite(Value):
    id: str
    state: InviteState
    expires_at: datetime
    wrong_tries: int


class ListedGuest(Value):
    slug: str
    name: str
    role: Role
    state: Literal["active", "expired", "revoked"]
    until: datetime

    @classmethod
    def of(cls, guest: Guest, now: datetime) -> "ListedGuest":
        state = "revoked" if guest.is_revoked else "active" if now < guest.until else "expired"
        return cls.model_validate(guest.model_dump() | {"state": state, "until": guest.until})


class Sharing(Value):
    addresses: dict[Via, str] = Field(description="Where guests can reach the office now")
    invites: list[ListedInvite]
    guests: list[ListedGuest]
    tunnel_warning: str = TUNNEL_WARNING
