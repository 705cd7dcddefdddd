"""Where the gateway is, and which of its sessions the settings name."""

import ipaddress
import json
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field

from wuphf_domain.office.roster import LONGEST_NAME, MemberSlug
from wuphf_domain.payloads import Value
from wuphf_domain.text import Text

USUAL_URL = "ws://127.0.0.1:18789"


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _gateway_address(url: str) -> str:
    if not (url := url.strip()):
        return url
    parts = urlsplit(url)
    if parts.scheme not in ("ws", "wss") or not parts.hostname or parts.port == 0 or not url.isprintable():
        raise ValueError(f"must be an address such as {USUAL_URL} or wss://HOST")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError("must hold no login, query or fragment; the token goes in openclaw_token")
    if parts.scheme == "ws" and not is_loopback(url):
        raise ValueError(
            "plain ws:// would show the token to the network, so it is for loopback only; "
            "use wss://, or an SSH tunnel"
        )
    return url


def _listed(given: object) -> object:
    """A variable, or `wuphf config set`, gives the list as JSON."""
    try:
        return json.loads(given) if isinstance(given, str) else given
    except ValueError:
        raise ValueError(
            'must be JSON such as [{"session_key": "agent:main:main", "slug": "claw"}]'
        ) from None


class NamedSession(Value):
    session_key: Text = Field(min_length=1, max_length=500)
    slug: MemberSlug
    display_name: Text = Field(default="", max_length=LONGEST_NAME)


GatewayUrl = Annotated[Text, AfterValidator(_gateway_address)]
NamedSessions = Annotated[tuple[NamedSession, ...], BeforeValidator(_listed)]
