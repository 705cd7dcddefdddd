"""This machine's addresses."""

import socket
from ipaddress import IPv4Address
from pathlib import Path

import psutil

from wuphf_domain.sharing.addresses import Interface


def interfaces() -> list[Interface]:
    return [
        Interface(name, IPv4Address(each.address), _is_wireguard(name))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET
    ]


def _is_wireguard(name: str) -> bool:
    """wg-quick names an interface after its file, so on Linux the kernel is asked."""
    facts = Path("/sys/class/net", name, "uevent")
    return name.startswith("wg") or (facts.exists() and "DEVTYPE=wireguard" in facts.read_text())
