"""The stretches of time that a question names: in ISO form, or in English."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from dateutil.parser import parserinfo
from dateutil.relativedelta import relativedelta

MONTHS = {name.lower(): number for number, names in enumerate(parserinfo.MONTHS, start=1) for name in names}
_YEAR = r"(?:19|20)\d\d"
_PERIOD = re.compile(
    rf"""\b(?:
        (?P<iso> {_YEAR} - \d\d (?: - \d\d )? )
      | Q(?P<quarter> [1-4] ) [ ] (?P<quarters_year> {_YEAR} )
      | (?: (?P<day_before> \d\d? ) (?:st|nd|rd|th|\.)? [ ] (?:of[ ])? )?
        (?P<month> {"|".join(MONTHS)} )\b \.?
        (?: [ ] (?P<day_after> \d\d? ) (?:st|nd|rd|th)? \b )? (?: ,? [ ]? (?:of[ ])? (?P<year> {_YEAR} ) )?
      | (?<![-./]) (?P<whole_year> {_YEAR} ) (?![-/])
      | (?P<near_day> today | yesterday )
      | (?P<which> this | last ) [ ] (?P<unit> week | month | year )
    )(?!\w)""",
    re.VERBOSE | re.IGNORECASE,
)
_AFTER_PREPOSITION = re.compile(r"\b(?:in|of|during|last|this|early|late|mid)[ -]$", re.IGNORECASE)
# A month with no year is looked for in so many years.
_YEARS_BACK = 12
_MOST_DATES = 4
# People tell of a thing for weeks afterwards, and seldom long before.
_HALF_LIFE_AFTER, _HALF_LIFE_BEFORE = timedelta(days=7), timedelta(days=2)

_DAY, _WEEK, _MONTH = relativedelta(days=1), relativedelta(weeks=1), relativedelta(months=1)


class Period(NamedTuple):
    start: datetime
    end: datetime

    def nearness(self, date: datetime) -> float:
        """1 inside it, and less with the distance."""
        outside = max((date - self.end) / _HALF_LIFE_AFTER, (self.start - date) / _HALF_LIFE_BEFORE, 0)
        return float(0.5**outside)

    @property
    def is_short(self) -> bool:
        """Then all that is of its date is worth a look, whatever its words."""
        return self.end - self.start <= timedelta(weeks=1)

    def widened(self) -> "Period":
        return Period(self.start - _HALF_LIFE_BEFORE, self.end + _HALF_LIFE_AFTER)


def without_dates(question: str) -> str:
    def blanked(found: re.Match[str]) -> str:
        return " " if periods_in(question[max(0, found.start() - 8) : found.end()], _day(2000)) else found[0]

    return _PERIOD.sub(blanked, question)


def periods_in(question: str, now: datetime) -> list[Period]:
    periods: list[Period] = []
    # At the ends of the calendar, yesterday or next week is out of range.
    now = min(max(now, _day(1900)), _day(9000))
    for found in list(_PERIOD.finditer(question))[:_MOST_DATES]:
        # Such as 2025-13.
        with suppress(ValueError):
            periods += [Period(start, start + length) for start, length in _readings(found, now)]
    return periods


def _readings(found: re.Match[str], now: datetime) -> Iterator[tuple[datetime, relativedelta]]:
    today = _day(now.year, now.month, now.day)
    if found["iso"]:
        numbers = list(map(int, found["iso"].split("-")))
        yield _day(*numbers), _DAY if len(numbers) == 3 else _MONTH
    elif found["quarter"]:
        yield _day(int(found["quarters_year"]), int(found["quarter"]) * 3 - 2), _MONTH * 3
    elif found["month"]:
        yield from _in_month(found, now)
    elif found["whole_year"]:
        yield _day(int(found["whole_year"])), _MONTH * 12
    elif found["near_day"]:
        yield today if found["near_day"].lower() == "today" else today - _DAY, _DAY
    else:
        start, length = {
            "week": (today - timedelta(days=today.weekday()), _WEEK),
            "month": (today.replace(day=1), _MONTH),
        }.get(found["unit"].lower(), (_day(now.year), _MONTH * 12))
        yield start if found["which"].lower() == "this" else start - length, length


def _in_month(found: re.Match[str], now: datetime) -> Iterator[tuple[datetime, relativedelta]]:
    day, month = found["day_before"] or found["day_after"], MONTHS.get(found["month"].casefold())
    # May is also a verb, and April a name.
    if month and (day or found["year"] or _AFTER_PREPOSITION.search(found.string[: found.start()])):
        for year in [int(found["year"])] if found["year"] else range(now.year - _YEARS_BACK, now.year + 1):
            with suppress(ValueError):
                yield _day(year, month, int(day or 1)), _DAY if day else _MONTH


def _day(year: int, month: int = 1, day: int = 1) -> datetime:
    return datetime(year, month, day, tzinfo=UTC)
