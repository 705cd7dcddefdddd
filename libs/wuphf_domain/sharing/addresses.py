"""Where an office may be shared. Its traffic is plain HTTP, so the network itself must be private."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network

from wuphf_domain.errors import Invalid

_TAILSCALE = IPv4Network("100.64.0.0/10")


@dataclass(frozen=True)
class Interface:
    name: str
    address: IPv4Address
    is_wireguard: bool = False

    @property
    def is_encrypted(self) -> bool:
        # Mobile carriers hand out Tailscale's range too.
        is_tailscale = self.address in _TAILSCALE and self.name.startswith(("tailscale", "utun"))
        return is_tailscale or (self.is_wireguard and not self.address.is_global)

    @property
    def is_lan(self) -> bool:
        is_routed = not (self.address.is_loopback or self.address.is_link_local)
        return self.address.is_private and is_routed and not self.name.startswith(("docker", "br-", "virbr"))


def choose(interfaces: Sequence[Interface], bind: str, *, unsafe_lan: bool) -> str:
    """`bind` is an address or an interface's name, or empty for the best."""
    with suppress(ValueError):
        # For a proxy on this machine.
        if IPv4Address(bind).is_loopback:
            return bind
    named = [each for each in interfaces if bind in ("", each.name, str(each.address))]
    if not named:
        known = ", ".join(f"{each.address} ({each.name})" for each in interfaces)
        raise Invalid(f"That is no IPv4 address or interface of this machine. It has {known}.")
    for each in named:
        if each.is_encrypted:
            return str(each.address)
    if (lan := next((each for each in named if each.is_lan), None)) and unsafe_lan:
        return str(lan.address)
    what = "That is no" if bind else "This machine has no"
    on_lan = (
        f" --unsafe-lan shares on {lan.address}, where anyone on that network can listen in." if lan else ""
    )
    raise Invalid(f"{what} Tailscale or WireGuard address. Start one, or use --tunnel.{on_lan}")


def check_again(interfaces: Sequence[Interface], host: str, *, unsafe_lan: bool) -> None:
    """Each invite to a LAN takes the flag, though the office listens there already."""
    here = [each for each in interfaces if str(each.address) == host]
    if not unsafe_lan and any(each.is_lan and not each.is_encrypted for each in here):
        raise Invalid(
            f"The office is shared on {host}, where anyone on that network can listen in. Give --unsafe-lan "
            "again, or `wuphf share stop` to move to Tailscale or WireGuard."
        )
