"""Whether hits bear on a question at all. Search returns its best, however poor that is."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

import regex

from wuphf_domain.retrieval.periods import without_dates
from wuphf_domain.retrieval.question import exact_parts
from wuphf_domain.wiki.markdown import as_read
from wuphf_domain.wiki.paths import stem_of
from wuphf_domain.wiki.search import Hit
from wuphf_domain.wiki.terms import terms_of
from wuphf_domain.wiki.words import words_of

# From here on a passage bears on the question, and from there on it most likely answers it.
RELATED, ANSWERING = 0.38, 0.7
_WORD_OR_SIGN = regex.compile(r"[\w\p{M}]+|\S")
_FIRST_WORD = regex.compile(r"(?:^|[.!?:]\s)\W*([\w\p{M}]+)")
_SIGNS = regex.compile(r"[-−+<>](?=\d)|[%\p{Sc}]")


class Support(NamedTuple):
    hit: Hit
    # From 0 to 1.
    strength: float


class Bearing(NamedTuple):
    # The hits that bear on a question, and those that such a hit led to, in their order.
    supports: list[Support]
    # The names in the question that no hit knows.
    unknown_names: list[str]


class _Asked(NamedTuple):
    terms: set[str]
    # The terms of those names in it that the wiki knows.
    names: set[str]
    has_date: bool


def names_in(text: str) -> list[str]:
    """Identifiers, and runs of words with a capital that no sentence's start explains."""
    exact, rest = exact_parts(text), _FIRST_WORD.sub(" . ", text)
    for part in exact:
        rest = rest.replace(part, " . ")
    tokens = _WORD_OR_SIGN.findall(rest)
    runs = (" ".join(run) for is_name, run in groupby(tokens, lambda word: word[0].isupper()) if is_name)
    # In title case, a capital says nothing.
    capitalised = filter(terms_of, runs) if any(map(str.islower, tokens)) or len(tokens) < 5 else ()
    return list(dict.fromkeys([*capitalised, *exact]))


def capitalised_openings(text: str) -> list[str]:
    """Sentences' first words, any of which may be a name."""
    return [word for word in _FIRST_WORD.findall(text) if word[0].isupper()]


def bearing_on(question: str, hits: Sequence[Hit]) -> Bearing:
    dateless, arounds = without_dates(question), list(map(_terms_around, hits))
    names = names_in(dateless)
    unknown = _unknown(names, hits, arounds)
    if not terms_of(question) or (
        unknown and (unknown == names or set(unknown) & set(exact_parts(question)))
    ):
        return Bearing([], unknown)
    asked = _Asked(terms_of(dateless), terms_of(" ".join(set(names) - set(unknown))), dateless != question)
    rated = [Support(hit, _strength(asked, hit, around)) for hit, around in zip(hits, arounds, strict=True)]
    places = {f"{hit.path}:{hit.line}" for hit, strength in rated if strength >= RELATED}
    supports = [
        each
        for each in rated
        if each.strength >= RELATED or (each.hit.explain and each.hit.explain.via in places)
    ]
    return Bearing(supports, unknown)


def _unknown(names: Sequence[str], hits: Sequence[Hit], arounds: Sequence[set[str]]) -> list[str]:
    """Ana Silva is known if a hit holds both words, or is about an entity called just Ana."""
    titles = list(filter(None, (terms_of(hit.title.rpartition("/")[2]) for hit in hits)))
    return [
        name
        for name, terms in zip(names, map(terms_of, names), strict=True)
        if not any(map(terms.issubset, arounds))
        and (exact_parts(name) or not any(map(terms.issuperset, titles)))
    ]


def _strength(asked: _Asked, hit: Hit, around: set[str]) -> float:
    """Words and meaning count alike. A word that only stands nearby counts half, and a date as one word."""
    own = terms_of(f"{hit.title} {as_read(hit.text)}")
    found = (len(asked.terms & own) + len(asked.terms & around)) / 2
    parts, similarity = (hit.explain.parts, hit.explain.similarity) if hit.explain else ({}, None)
    # A page has no date, and may tell of any.
    weighs_date = asked.has_date and hit.date is not None
    by_words = (found + parts.get("date", 0)) / max(1, len(asked.terms) + weighs_date)
    strength = by_words if similarity is None else max((by_words + similarity) / 2, similarity * 0.9)
    is_about_another = asked.names and asked.names.isdisjoint(around)
    return strength / 2 if is_about_another else strength


def _terms_around(hit: Hit) -> set[str]:
    date = f"{hit.date:%Y %B}" if hit.date else ""
    return terms_of(as_read(f"{hit.title} {date} {hit.before or ''} {hit.text} {hit.after or ''}"))


def without_repeats(hits: Iterable[Hit]) -> list[Hit]:
    """Without those that say of the same thing what an earlier one says, as a brief's line and its fact do.

    A fact stays in place of the passage that it repeats, since it has dates and sources.
    """
    kept: list[tuple[Hit, list[str]]] = []
    for hit in hits:
        words = [*words_of(as_read(hit.text)), *_SIGNS.findall(hit.text)]
        same = next((n for n, (other, said) in enumerate(kept) if _repeats(hit, words, other, said)), None)
        if same is None:
            kept.append((hit, words))
        elif hit.type == "fact" and kept[same][0].type != "fact":
            kept[same] = (hit, words)
    return [hit for hit, _ in kept]


def _repeats(hit: Hit, words: Sequence[str], other: Hit, said: Sequence[str]) -> bool:
    """ "Prefers email" may be said of many."""
    if words != said:
        return False
    if hit.type == other.type == "fact":
        return (hit.path, hit.valid_until) == (other.path, other.valid_until)
    if hit.type == other.type == "artifact":
        return hit.title == other.title or not (_has_title(hit) or _has_title(other))
    return stem_of(hit.path) == stem_of(other.path) or "artifact" in (hit.type, other.type)


def _has_title(hit: Hit) -> bool:
    return hit.title != stem_of(hit.path)
