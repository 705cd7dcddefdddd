"""What a query asks for, read without a model."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from wuphf_domain.retrieval.mentions import spans_of
from wuphf_domain.retrieval.periods import Period, periods_in
from wuphf_domain.wiki.search import SearchQuery, Signal
from wuphf_domain.wiki.terms import FUNCTION_WORDS
from wuphf_domain.wiki.words import comparable, words_of

_MOST_EXACT = 8
_ONE_WORD_SYLLABLES = 4

_QUOTED = re.compile(r'"([^"]+)"|[“„«「`]([^“”„«»「」`]+)[”“»」`]')
_TOKEN = re.compile(r"[A-Za-z0-9]+(?:[-_./@#:]+[A-Za-z0-9]+)*")
_IDENTIFIER = re.compile(
    r"""
      (?! [\d:.]+ (?: [a-z]{1,2} | (?:-[a-z]+)+ ) $ )       # not 10th, 1990s, 10:30am or 30-day
      (?=.{4}) (?=.*\d) .*[A-Za-z]                          # INV-2041, a3f9c1
    | .* (?: \d{5} | \d\.\d+\.\d )                          # a long number, a version, an address
    | .* [a-z0-9] (?: [_@] | [a-z]\.[a-z]{2} )              # snake_case, a mail address, a file's name
    | [a-z]{2,} [A-Z][a-z]                                  # camelCase
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Question:
    query: SearchQuery
    now: datetime
    # For BM25.
    keywords: str
    words: frozenset[str]
    # Quoted phrases and identifiers.
    exact: tuple[str, ...]
    # The keys of all that could be a name in it.
    spans: frozenset[str]
    periods: tuple[Period, ...]

    @classmethod
    def read(cls, query: SearchQuery, now: datetime) -> Self:
        text, left_out = query.q, query.without
        telling = [word for word in text.split() if "questions" in left_out or _tells_something(word)]
        spans = frozenset(span for span in spans_of(words_of(text)) if span not in FUNCTION_WORDS)
        return cls(
            query=query,
            now=now,
            keywords=comparable(" ".join(telling) or text),
            words=frozenset(words_of(" ".join(telling) or text)),
            exact=() if "exact" in left_out else exact_parts(text),
            spans=spans,
            periods=() if "date" in left_out else tuple(periods_in(text, query.as_of or now)),
        )

    def uses(self, signal: Signal) -> bool:
        return signal not in self.query.without

    def means_as_name(self, key: str) -> bool:
        """In "Who plans the Apollo launch?", a page called Plans is not meant."""
        words = self.query.q.split()
        if "-" in key or all(word == word.lower() for word in words[1:]):
            return True
        return any(key in words_of(word) for word in words if not word.islower())

    @property
    def is_one_term(self) -> bool:
        """Then a passage that lacks it is no hit, whatever stands beside it."""
        is_short_run = len(self.keywords) <= _ONE_WORD_SYLLABLES and " " not in self.keywords
        return len(self.words) < 2 or is_short_run or self.is_only_exact

    @property
    def is_only_exact(self) -> bool:
        return bool(self.exact) and self.words <= set(words_of(" ".join(self.exact)))


def _tells_something(word: str) -> bool:
    """IT and US do."""
    parts = words_of(word)
    return bool(parts) and (not FUNCTION_WORDS.issuperset(parts) or (word.isupper() and len(parts[0]) > 1))


def exact_parts(text: str) -> tuple[str, ...]:
    phrases = [found[1] or found[2] for found in _QUOTED.finditer(text)]
    identifiers = filter(_IDENTIFIER.match, _TOKEN.findall(_QUOTED.sub(" ", text)))
    return tuple(dict.fromkeys(filter(words_of, [*phrases, *identifiers])))[:_MOST_EXACT]
