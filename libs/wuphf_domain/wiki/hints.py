"""Which notebook entries others have had a use for. A hint opens no review; only an entry's author does."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta

from wuphf_domain.office.reviews import Review
from wuphf_domain.office.roster import is_person
from wuphf_domain.payloads import Value
from wuphf_domain.wiki.notebooks import owner_of
from wuphf_domain.wiki.readership import Signal

WINDOW = timedelta(days=7)
_WEIGHTS: dict[Signal, float] = {"read": 1, "found": 1, "flagged": 1.5, "rejected": -2}


class Demand(Value):
    path: str
    actor: str
    signal: Signal
    at: datetime


class Hint(Value):
    path: str
    score: float
    # Who gave each signal.
    signals: dict[Signal, list[str]]


def hints(demand: Iterable[Demand], reviews: Iterable[Review], now: datetime) -> list[Hint]:
    """The most wanted first. However often an actor gives a signal, it counts once."""
    demand, taken_care_of = list(demand), set()
    for review in reviews:
        if review.state not in ("rejected", "expired"):
            taken_care_of.add(review.source_path)
        demand += [
            Demand(path=review.source_path, actor=step.actor, signal="rejected", at=step.at)
            for step in review.history
            if step.action == "reject"
        ]
    given: dict[str, dict[Signal, set[str]]] = defaultdict(lambda: defaultdict(set))
    for each in demand:
        if each.at > now - WINDOW and each.path not in taken_care_of and _counts(each):
            given[each.path][each.signal].add(each.actor)
    scored = (
        Hint(
            path=path,
            score=sum(_WEIGHTS[signal] * len(actors) for signal, actors in signals.items()),
            signals={signal: sorted(actors) for signal, actors in signals.items()},
        )
        for path, signals in given.items()
    )
    return sorted((hint for hint in scored if hint.score > 0), key=lambda hint: (-hint.score, hint.path))


def _counts(demand: Demand) -> bool:
    if (owner := owner_of(demand.path)) is None:
        return False
    return demand.signal in ("flagged", "rejected") or not (demand.actor == owner or is_person(demand.actor))
