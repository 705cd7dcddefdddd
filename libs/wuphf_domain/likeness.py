"""Which names someone may have meant. Only for suggestions: a name that is like another is not that one."""

import re
from collections.abc import Iterable

from rapidfuzz.distance import JaroWinkler

from wuphf_domain.wiki.words import comparable

_MISSPELT = 0.9


def likeness(typed: str, name: str) -> float:
    """From 0, unless one is a part or a misspelling of the other, to 1 if only accents and case differ."""
    one, other = (" ".join(re.findall(r"\w+", comparable(each))) for each in (typed, name))
    if not (one and other):
        return 0
    similarity = JaroWinkler.similarity(one, other)
    if _is_part(one, other) or set(other.split()) <= set(one.split()):
        return max(similarity, _MISSPELT)
    return similarity if similarity >= _MISSPELT else 0


def _is_part(typed: str, name: str) -> bool:
    return all(f" {word}" in f" {name}" for word in typed.split())


def closest(typed: str, names: Iterable[str]) -> str | None:
    best = max(names, key=lambda name: likeness(typed, name), default=None)
    return best if best and likeness(typed, best) else None
