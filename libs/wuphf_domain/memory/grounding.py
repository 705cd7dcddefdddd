"""Checking a model's words against the text that they claim to come from."""

import re
from typing import NamedTuple

from wuphf_domain.memory.phrases import content_words, words_in

# In these scripts a quote may start or end in the middle of a run of letters.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_TOKEN = re.compile(r"[^\W_]+")
_AFTER_NO_TITLE = r"(?<!\b[DM][rs])(?<!\bMrs)(?<!\bProf)"
_SENTENCE_END = re.compile(rf"""{_AFTER_NO_TITLE}[.!?؟।]["'”’)\]*]*(?=\s)|[。！？]|(?=[\r\n])""")
_LEADING_MARKUP = re.compile(r"(?:\s|[-*+>•]\s|#+\s|\d{1,3}[.)]\s)*")
# A line that starts with a word, and not with a label or a speaker.
_RUNS_ON = re.compile(r"\n[ \t>]*(?![^\n:]{1,60}:\s)([^\W\d_])")
_FULL_LINE = 60
_SHORTEST_QUOTE = 4
_REACH = 300
# A case ending or a particle, as in "Nokialla" or "삼성에서".
_LONGEST_ENDING = 3


class Span(NamedTuple):
    start: int
    end: int


def locate(quote: str, text: str, within: Span | None = None) -> Span | None:
    """Where the quote's words stand, in order and side by side. Case, spacing and punctuation may differ."""
    tokens = _TOKEN.findall(quote)
    if sum(map(len, tokens)) < _SHORTEST_QUOTE:
        return None
    pattern = r"[\W_]+".join(map(re.escape, tokens))
    before = "" if _UNSPACED.match(tokens[0]) else r"(?<![^\W_])"
    after = "" if _UNSPACED.match(tokens[-1][-1]) else r"(?![^\W_])"
    found = re.compile(before + pattern + after, re.IGNORECASE).search(text, *(within or ()))
    return Span(*found.span()) if found else None


def sentence_around(quote: Span, text: str) -> Span:
    """All of it, so that "works at Acme" is not shown apart from its "no longer"."""
    reach = max(0, quote.start - _REACH)
    ends_before = _sentence_ends(text, Span(reach, quote.start))
    start = ends_before[-1] if ends_before else (quote.start if reach else 0)
    markup = _LEADING_MARKUP.match(text, start, quote.start)
    ends_after = _sentence_ends(text, Span(quote.end, quote.end + _REACH))
    last = len(text) if len(text) <= quote.end + _REACH else quote.end
    return Span(markup.end() if markup else start, ends_after[0] if ends_after else last)


def _sentence_ends(text: str, within: Span) -> list[int]:
    ends = _SENTENCE_END.finditer(text, *within)
    return [end.end() for end in ends if end[0] or not _is_wrapped(text, end.start())]


def _is_wrapped(text: str, line_end: int) -> bool:
    """Mail and PDF break their lines in the middle of a sentence."""
    line = text[text.rfind("\n", 0, line_end) + 1 : line_end].rstrip()
    if not (following := _RUNS_ON.match(text, line_end)) or not line or line.startswith("#"):
        return False
    return following[1].islower() or (len(line) >= _FULL_LINE and line.split()[-1].islower())


class Evidence:
    def __init__(self, *texts: str) -> None:
        self._text = " ".join(words := words_in(" ".join(texts)))
        self._forms = {form for word in words for form in _without_endings(word)}

    def lacks(self, claim: str) -> list[str]:
        """The words of a claim that do not stand here in any form. Martin is not a form of Marta."""
        return [word for word in content_words(claim) or words_in(claim) or [claim] if not self._has(word)]

    def has_part_of(self, name: str) -> bool:
        return any(map(self._has, content_words(name)))

    def _has(self, word: str) -> bool:
        if _UNSPACED.search(word):
            return word in self._text
        # Outside ASCII, the last letter gives way to an ending, as in "Анна" and "Анны".
        stem = word[:-1] if len(word) > 3 and word.isalpha() and not word.isascii() else word
        return not self._forms.isdisjoint((word, stem, word.removesuffix("s")))


def _without_endings(word: str) -> set[str]:
    shortest = 4 if word.isascii() else 2
    cut = (word[:-size] for size in range(1, _LONGEST_ENDING + 1) if word[-size:].isalpha())
    return {word, word.removesuffix("s"), *(stem for stem in cut if len(stem) >= shortest)}
