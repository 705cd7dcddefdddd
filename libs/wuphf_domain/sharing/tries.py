"""How often one address may fail to join: five times, and then once in twelve seconds."""

import math
from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network

from cachetools import LRUCache

from wuphf_domain.errors import Overloaded

_AT_ONCE, _SECONDS_A_TRY = 5, 12
_ADDRESSES = 10_000


class Tries:
    def __init__(self) -> None:
        self._spent_until = LRUCache[str, float](_ADDRESSES)

    def take(self, address: str, now: float) -> None:
        spent_until = max(self._spent_until.get(key := _network_of(address), now), now)
        if (wait := spent_until - now - (_AT_ONCE - 1) * _SECONDS_A_TRY) > 0:
            raise Overloaded(f"Too many tries from your address. Wait {math.ceil(wait)} seconds.")
        self._spent_until[key] = spent_until + _SECONDS_A_TRY

    def give_back(self, address: str) -> None:
        """For one that succeeded, so that a whole team can join from behind one router."""
        if (key := _network_of(address)) in self._spent_until:
            self._spent_until[key] -= _SECONDS_A_TRY


def _network_of(address: str) -> str:
    """One subscriber has a whole /64."""
    with suppress(ValueError):
        return str(IPv6Network((IPv6Address(address), 64), strict=False))
    return address
