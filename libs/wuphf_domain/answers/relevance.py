"""Whether hits bear on a question at all. Search returns its best, however poor that is."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import snowballstemmer

from wuphf_domain.retrieval.mentions import words_of
from wuphf_domain.retrieval.question import FUNCTION_WORDS, exact_parts
from wuphf_domain.wiki.markdown import as_read
from wuphf_domain.wiki.search import Hit

# From here on a passage bears on the question, and from there on it most likely answers it.
RELATED, ANSWERING = 0.38, 0.7
_IDEOGRAPHS = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]{2,}")
_WORD_OR_SIGN = re.compile(r"\w+|\S")
_SENTENCE_START = re.compile(r"(?:^|[.!?:]\s)\W*\w+")


class Support(NamedTuple):
    hit: Hit
    # From 0 to 1.
    strength: float


def terms_of(text: str) -> set[str]:
    paired = _IDEOGRAPHS.sub(lambda run: " ".join(["", *map(str.__add__, run[0], run[0][1:]), ""]), text)
    return {_stem(word) for word in words_of(paired) if word not in FUNCTION_WORDS}


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))


def names_in(text: str) -> list[str]:
    """Identifiers, and runs of words with a capital that no sentence's start explains."""
    tokens = _WORD_OR_SIGN.findall(_SENTENCE_START.sub(" . ", text))
    runs = (" ".join(run) for is_name, run in groupby(tokens, lambda word: word[0].isupper()) if is_name)
    # In title case, a capital says nothing.
    capitalised = filter(terms_of, runs) if any(map(str.islower, tokens)) or len(tokens) < 5 else ()
    return list(dict.fromkeys([*capitalised, *exact_parts(text)]))


def unknown_names(question: str, hits: Iterable[Hit]) -> list[str]:
    known = list(map(_terms_around, hits))
    return [name for name in names_in(question) if not any(map(terms_of(name).issubset, known))]


def supporting(question: str, hits: Sequence[Hit]) -> list[Support]:
    """The hits that bear on the question, and those that such a hit led to, in their order."""
    asked = terms_of(question)
    names = names_in(question)
    if not asked or (names and len(unknown_names(question, hits)) == len(names)):
        return []
    rated = [Support(hit, _strength(asked, hit)) for hit in hits]
    places = {f"{hit.path}:{hit.line}" for hit, strength in rated if strength >= RELATED}
    return [
        each
        for each in rated
        if each.strength >= RELATED or (each.hit.explain and each.hit.explain.via in places)
    ]


def _strength(asked: set[str], hit: Hit) -> float:
    """Words and meaning count alike, and a word that only stands nearby counts half."""
    own = terms_of(f"{hit.title} {as_read(hit.text)}")
    by_words = (len(asked & own) + len(asked & _terms_around(hit))) / (2 * len(asked))
    similarity = hit.explain.similarity if hit.explain else None
    return by_words if similarity is None else max((by_words + similarity) / 2, similarity * 0.9)


def _terms_around(hit: Hit) -> set[str]:
    date = f"{hit.date:%Y %B}" if hit.date else ""
    return terms_of(as_read(f"{hit.title} {date} {hit.before or ''} {hit.text} {hit.after or ''}"))


def without_repeats(hits: Iterable[Hit]) -> list[Hit]:
    """Without those that add no word to an earlier one, as a brief's line adds none to its fact.

    A fact stays in place of the passage that it repeats, since it has dates and sources.
    """
    kept: list[tuple[Hit, list[str]]] = []
    for hit in hits:
        words = words_of(as_read(hit.text))
        same = next((n for n, (other, said) in enumerate(kept) if _repeats(hit, words, other, said)), None)
        if same is None:
            kept.append((hit, words))
        elif hit.type == "fact" and kept[same][0].type != "fact" and len(words) == len(kept[same][1]):
            kept[same] = (hit, words)
    return [hit for hit, _ in kept]


def _repeats(hit: Hit, words: Sequence[str], other: Hit, said: Sequence[str]) -> bool:
    """ "Prefers email" may be said of many."""
    if words == said:
        return _subject(hit) == _subject(other) or "artifact" in (hit.type, other.type)
    return hit.type != "fact" and hit.path == other.path and f" {' '.join(words)} " in f" {' '.join(said)} "


def _subject(hit: Hit) -> str:
    """A fact log and its entity's page have one name."""
    return hit.path.rpartition("/")[2].partition(".")[0] if hit.path.count("/") > 1 else hit.path
