"""Which skills, notes or failures are about the same thing, by the terms that they share."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

from wuphf_domain.errors import Refusal
from wuphf_domain.learning.library import Entry, Library
from wuphf_domain.wiki.terms import terms_of

T = TypeVar("T")

# What any skill's description may say, whatever the skill is for.
_BOILERPLATE = terms_of("use using skill playbook user ask want need help any also not only like such etc")
_SAME_SKILL = 0.75
_SAME_SUBJECT, _FEWEST_SHARED = 0.4, 2
# A term that opens more groups than this tells none of them apart.
_GROUPS_A_TERM = 50


def subject_of(text: str) -> frozenset[str]:
    return frozenset(term for term in terms_of(text) - _BOILERPLATE if not term.isdigit())


# For names, descriptions and learnings, which every turn is compared with.
known_subject = lru_cache(maxsize=20_000)(subject_of)


def overlap(one: Set[str], other: Set[str]) -> float:
    return 2 * len(one & other) / ((len(one) + len(other)) or 1)


def described(library: Library) -> Iterator[tuple[Entry, str]]:
    """Every skill that there is or was, with its description."""
    for entry in map(library.entry, library.view.shelves.names):
        if edition := entry.edition or entry.standing.written:
            with suppress(Refusal):
                yield entry, library.description(edition)


def twin_of(library: Library, name: str, description: str) -> Entry | None:
    return next(
        (entry for entry, told in described(library) if are_twins(name, description, entry.name, told)), None
    )


def are_twins(name: str, description: str, other_name: str, other_description: str) -> bool:
    """deploy-api and deploy-web are two skills, however alike they are described."""
    own, other = terms_of(name), terms_of(other_name)
    if name == other_name or (own and own == other):
        return True
    one, another = known_subject(f"{name} {description}"), known_subject(f"{other_name} {other_description}")
    names_differ = bool(own - another) and bool(other - one) and bool(own & other)
    return not names_differ and overlap(one, another) >= _SAME_SKILL


def groups(items: Iterable[T], terms: Callable[[T], Set[str]]) -> list[list[T]]:
    """Each item joins the group whose first it is most like. So a new item changes only one group."""
    found: list[tuple[Set[str], list[T]]] = []
    by_term: dict[str, list[int]] = defaultdict(list)
    for item in items:
        own = terms(item)
        shared = Counter(number for term in own for number in by_term[term])
        likeness, best = max(
            ((overlap(own, found[n][0]), -n) for n, count in shared.items() if count >= _FEWEST_SHARED),
            default=(0, 0),
        )
        if likeness >= _SAME_SUBJECT:
            found[-best][1].append(item)
            continue
        for term in own:
            if len(by_term[term]) < _GROUPS_A_TERM:
                by_term[term].append(len(found))
        found.append((own, [item]))
    return [members for _, members in found]
