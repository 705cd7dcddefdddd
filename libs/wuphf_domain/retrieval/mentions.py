"""The names that a page bears and those that a text uses, as keys that are equal when they mean the same.

A text is indexed with all that could be a name in it. Which of those are names is settled at each search,
so a new page is found through texts that were written before it.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from wuphf_domain.memory.names import without_legal_form
from wuphf_domain.wiki.links import Link
from wuphf_domain.wiki.paths import stem_of
from wuphf_domain.wiki.words import words_of

NAME_WORDS = 12
_KEY_CHARACTERS = 200
MOST_MENTIONS = 150
# As in "Lord of the Rings".
_SMALL_WORDS_IN_A_ROW, _SMALL_WORD_LETTERS = 2, 4

_CLAUSE_END = re.compile(r"""[,;!?()\[\]|"“”]|(?<=\w{3})\.\s""")
_QUALIFIER = re.compile(r" \(| [-–—|] |: |, ")


def key_of(name: str) -> str:
    return without_legal_form("-".join(words_of(name)))[:_KEY_CHARACTERS]


def keys_of_page(path: str, names: Iterable[str]) -> dict[str, bool]:
    """Each with whether it is a whole name. Mercury (planet) is also Mercury, if no other page is."""
    whole = (*names, stem_of(path))
    short = {key_of(_QUALIFIER.split(name)[0]): False for name in whole}
    keys = short | dict.fromkeys([key_of_place(path), *map(key_of, whole)], True)
    return {key: is_whole for key, is_whole in keys.items() if key}


def key_of_link(link: Link, page: str) -> str:
    if link.is_wikilink and not link.target.startswith("."):
        return key_of_place(link.target)
    return key_of_place(posixpath.normpath(posixpath.join(posixpath.dirname(page), link.target)))


def key_of_place(path: str) -> str:
    """With its folder, if it has one: many files are named README."""
    folder = posixpath.basename(posixpath.dirname(path))
    name = key_of(posixpath.basename(path).removesuffix(".md"))
    return f"{key_of(folder)}/{name}" if folder else name


def capitalised_keys(text: str) -> Iterator[str]:
    keys = (key for clause in _CLAUSE_END.split(text) for run in _runs(clause) for key in _ends_of(run))
    return islice(keys, MOST_MENTIONS)


def _runs(clause: str) -> Iterator[list[str]]:
    run: list[str] = []
    small: list[str] = []
    for word in clause.split():
        if word[0].isupper() or word.lstrip("*_'‘`")[:1].isupper() or (run and word[0].isdigit()):
            run += [*small, word]
            small = []
        elif run and len(small) < _SMALL_WORDS_IN_A_ROW and len(word) <= _SMALL_WORD_LETTERS:
            small.append(word)
        elif run:
            yield run
            run, small = [], []
    if run:
        yield run


def _ends_of(run: Sequence[str]) -> Iterator[str]:
    """Each stretch of a run that starts and ends with a word that is not in lower case."""
    folded = ["-".join(words_of(word)) for word in run]
    edges = [place for place, word in enumerate(run) if folded[place] and not word.islower()]
    for number, first in enumerate(edges):
        for last in edges[number : number + NAME_WORDS]:
            key = "-".join(filter(None, folded[first : last + 1]))
            if last - first < NAME_WORDS and 1 < len(key) <= _KEY_CHARACTERS:
                yield key


def spans_of(words: Sequence[str]) -> Iterator[str]:
    """The key of every stretch of words."""
    for first in range(len(words)):
        for end in range(first + 1, min(first + NAME_WORDS, len(words)) + 1):
            yield "-".join(words[first:end])


def longest(keys: Iterable[str]) -> set[str]:
    """Where Acme Labs is named, Acme is not."""
    padded = {key: f"-{key}-" for key in keys}
    return {
        key
        for key, part in padded.items()
        if not any(part in whole and other != key and "/" not in other for other, whole in padded.items())
    }
