"""Checking a model's words against the text that they claim to come from."""

import re
from typing import NamedTuple

from wuphf_domain.memory.phrases import content_words

# In these scripts a quote may start or end in the middle of a run of letters.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_TOKEN = re.compile(r"[^\W_]+")
_SENTENCE_END = re.compile(r"""[.!?؟।]["'”’)\]*]*(?=\s)|[。！？]|(?=[\r\n])""")
_LEADING_MARKUP = re.compile(r"(?:\s|[-*+>•]\s|#+\s|\d{1,3}[.)]\s)*")
_NEGATION = re.compile(r"\b(?:not|no|never|without|if|unless|might|may|whether)\b|n['’]t\b|\?", re.IGNORECASE)
_SHORTEST_QUOTE = 4
_REACH = 300
# Words that agree this far are taken for forms of one word.
_STEM = 4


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
    ends_before = [end.end() for end in _SENTENCE_END.finditer(text, reach, quote.start)]
    start = ends_before[-1] if ends_before else (quote.start if reach else 0)
    markup = _LEADING_MARKUP.match(text, start, quote.start)
    end = _SENTENCE_END.search(text, quote.end, quote.end + _REACH)
    is_last = len(text) <= quote.end + _REACH
    return Span(markup.end() if markup else start, end.end() if end else len(text) if is_last else quote.end)


class Evidence:
    def __init__(self, *texts: str) -> None:
        self._text = " ".join(content_words(" ".join(texts)))
        self._stems = {_stem(word) for word in self._text.split()}

    def lacks(self, claim: str) -> list[str]:
        """The words of a claim that do not stand here."""
        return [
            word
            for word in content_words(claim)
            if _stem(word) not in self._stems and not (_UNSPACED.search(word) and word in self._text)
        ]

    def names(self, name: str) -> bool:
        """Names are held to the letter: Martin is not Marta."""
        spaced = f" {self._text} "
        return all(
            (word if _UNSPACED.search(word) else f" {word} ") in spaced for word in content_words(name)
        )


def is_hedged(text: str) -> bool:
    return bool(_NEGATION.search(text))


def _stem(word: str) -> str:
    return word if any(map(str.isdigit, word)) else word.removesuffix("s")[:_STEM]
