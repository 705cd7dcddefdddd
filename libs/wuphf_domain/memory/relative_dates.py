"""Dates as a source says them, such as "last Monday", counted from the source's own date."""

import re
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

Direction = Literal["past", "future"]

_PREPOSITION = re.compile(r"^(?:since|from|as of|starting|effective|until|by|on|to|for)\s+", re.IGNORECASE)
# The parser knows "last Monday", and not "last June".
_BEFORE_A_MONTH = re.compile(
    r"^(?:last|next) (?=(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec))", re.IGNORECASE
)
# The first that matches decides: "was due" looks back, and "is expected next week" ahead.
_TENSES: tuple[tuple[Direction, re.Pattern[str]], ...] = (
    ("future", re.compile(r"\b(?:will|next|going to)\b", re.IGNORECASE)),
    ("past", re.compile(r"\b(?:was|were|had|since|ago)\b", re.IGNORECASE)),
    ("future", re.compile(r"\b(?:starts|starting|joins|joining|leaves|moves|due|until)\b", re.IGNORECASE)),
)
_PAST_VERB = re.compile(r"\b(?:last|left|began|became|quit|been|[a-z]{3,}ed)\b")
# Either order of day and month is someone's habit.
_TWO_WAYS = re.compile(r"(?<![\d/.-])(0?[1-9]|1[0-2])[/.-](?!0?\1\b)(0?[1-9]|1[0-2])\b")
_LONGEST = 60
_FORTNIGHT, _MONTH = timedelta(days=14), timedelta(days=31)


class Meant(NamedTuple):
    start: datetime
    # No more exact than the phrase: `2026-06` for "June".
    written: str

    @property
    def is_one_day(self) -> bool:
        return self.written.count("-") == 2


def date_meant(phrase: str, sentence: str, said_at: datetime, *, is_due: bool = False) -> Meant | None:
    """None where the phrase is no date, or could be more than one. What is due lies ahead as a rule."""
    words = _BEFORE_A_MONTH.sub("", _PREPOSITION.sub("", phrase.strip()))
    if not words or len(words) > _LONGEST or _TWO_WAYS.search(words) or re.fullmatch(r"\d{1,3}", words):
        return None
    past, future = _parse(words, said_at, "past"), _parse(words, said_at, "future")
    if past is None or future is None:
        return None
    tense = _tense(phrase, is_due=False) or _tense(sentence, is_due=is_due)
    if (meant := _choose(past, future, tense, said_at)) is None:
        return None
    last = _parse(words, said_at, "past", "last") or past
    if "year" in words or last.month != past.month:
        return Meant(meant, f"{meant:%Y}")
    return Meant(meant, f"{meant:%Y-%m}" if "month" in words or last != past else f"{meant:%Y-%m-%d}")


def _tense(text: str, *, is_due: bool) -> Direction | None:
    fallback: Direction | None = "future" if is_due else "past" if _PAST_VERB.search(text) else None
    return next((direction for direction, signs in _TENSES if signs.search(text)), fallback)


def _choose(past: datetime, future: datetime, tense: Direction | None, now: datetime) -> datetime | None:
    nearest = min(past, future, key=lambda moment: abs(moment - now))
    if past == future:
        return past
    # "Monday" and "two weeks" lean neither way by themselves.
    is_even = future - past <= _FORTNIGHT or abs((future - now) - (now - past)) <= timedelta(days=3)
    if tense is None:
        return None if is_even else nearest
    meant = past if tense == "past" else future
    # "Due 1 March", said on the 11th, may be overdue or a year away.
    return meant if is_even or meant == nearest or abs(nearest - now) > _MONTH else None


def _parse(
    words: str, said_at: datetime, direction: Direction, end: Literal["first", "last"] = "first"
) -> datetime | None:
    # Only the extractor needs it, and it is slow to load.
    import dateparser

    try:
        moment = dateparser.parse(
            words,
            settings={
                "RELATIVE_BASE": said_at.replace(tzinfo=None),
                "PREFER_DATES_FROM": direction,
                "PREFER_DAY_OF_MONTH": end,
                "PREFER_MONTH_OF_YEAR": end,
                "TIMEZONE": "UTC",
                "RETURN_AS_TIMEZONE_AWARE": True,
            },
        )
        return moment and moment.astimezone(UTC)
    except (ValueError, OverflowError):
        return None
