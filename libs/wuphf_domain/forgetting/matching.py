"""Finding a phrase however it was spelt out, and quotes of a longer text."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator

Span = tuple[int, int]

# A phrase may have been wrapped, quoted, made a slug, or put in JSON within JSON.
_GAP = r"(?:[\s_*>-]|\\{1,8}[nrt]|%20)+"
_BACKSLASHES = r"\\{1,8}"
_WORD = re.compile(r"(?<!\\)\w+")
# Anything shorter is said by chance.
_QUOTE_WORDS, _QUOTE_CHARACTERS = 8, 30


class Phrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        forms = {unicodedata.normalize(form, each) for each in phrases for form in ("NFC", "NFD")}
        spelt = (_spelt(each) for each in sorted(forms, key=len, reverse=True) if each.strip())
        self._pattern = re.compile("|".join(spelt) or "(?!)", re.IGNORECASE)
        # Most texts hold none of them, and a plain search tells so many times faster.
        self._clues = {max(re.findall("[a-z0-9]+", each.lower()), key=len, default="") for each in forms}

    def spans(self, text: str) -> list[Span]:
        if not self._clues or not any(map(text.lower().__contains__, self._clues)):
            return []
        return [found.span() for found in self._pattern.finditer(text)]


class Quotes:
    """A whole line that is long enough, or a run of words from a longer one."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._runs = {run for line in lines for run in _runs(line)}
        self._lengths = {len(run) for run in self._runs}
        self._openings = {run[0] for run in self._runs}

    def spans(self, text: str) -> list[Span]:
        found = list(_WORD.finditer(text)) if self._runs else []
        words = tuple(word[0].casefold() for word in found)
        return [
            (found[at].start(), found[at + length - 1].end())
            for at, word in enumerate(words)
            if word in self._openings
            for length in self._lengths
            if at + length <= len(words) and words[at : at + length] in self._runs
        ]


def merged(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def struck(text: str, spans: Iterable[Span], mark: str) -> str:
    """Every line keeps its number, since facts cite their sources by line."""
    parts, reached = [], 0
    for start, end in merged(spans):
        parts += [text[reached:start], mark, *re.findall(r"\r\n|\r|\n", text[start:end])]
        reached = end
    return "".join([*parts, text[reached:]])


def _spelt(phrase: str) -> str:
    return _GAP.join("".join(map(_letter, word)) for word in phrase.split())


def _letter(letter: str) -> str:
    if json.dumps(letter)[1:-1] == letter:
        return re.escape(letter)
    escaped = {json.dumps(case)[1:-1] for case in (letter, letter.lower(), letter.upper())}
    ways = [_BACKSLASHES.join(map(re.escape, each.split("\\"))) for each in sorted(escaped)]
    # As a byte of Latin-1 shows in a text that was read as UTF-8.
    stray = [chr(0xDC00 + ord(letter))] if "\x80" <= letter <= "\xff" else []
    return f"(?:{'|'.join([*ways, re.escape(letter), *stray])})"


def _runs(line: str) -> Iterator[tuple[str, ...]]:
    words = tuple(word.casefold() for word in _WORD.findall(line))
    if len(" ".join(words)) >= _QUOTE_CHARACTERS:
        starts = range(max(1, len(words) - _QUOTE_WORDS + 1))
        yield from (words[start : start + _QUOTE_WORDS] for start in starts)
