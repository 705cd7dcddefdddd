"""Which entries a search may return. Each store turns this into a filter of its own."""

from datetime import datetime
from typing import NamedTuple, Self, get_args

from wuphf_domain.wiki.search import UNDATED, HitType, SearchQuery

EVERY_TYPE: tuple[HitType, ...] = get_args(HitType)


class Scope(NamedTuple):
    types: tuple[HitType, ...]
    under: str
    not_under: str
    # None for any time.
    held_at: datetime | None
    # None for what is believed now.
    known_at: datetime | None

    @classmethod
    def of(cls, query: SearchQuery, now: datetime) -> Self:
        held_at = query.as_of or (None if query.history else query.past or now)
        return cls(types_in(query), query.under, query.not_under, held_at, query.known_at)


def types_in(query: SearchQuery) -> tuple[HitType, ...]:
    return tuple(query.type) or tuple(each for each in EVERY_TYPE if not (query.past and each in UNDATED))
