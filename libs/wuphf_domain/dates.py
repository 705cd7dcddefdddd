"""Dates as people write them. One that could mean two days is refused, never guessed."""

import re
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

from dateutil import parser
from pydantic import AfterValidator, BeforeValidator

_ADVICE = "write it as in 2025-03-04 or 2025-03-04T10:00:00+02:00"
_LONGEST = 80
# Whatever a text leaves out is taken from one of these, and so differs between the two readings.
_FILLERS = (datetime(2000, 1, 1), datetime(2004, 3, 2))  # noqa: DTZ001


def read_date(text: object) -> datetime:
    if isinstance(text, str) and len(text) <= _LONGEST:
        with suppress(ValueError):
            return datetime.fromisoformat(text.strip().upper())
        if readings := _readings(text.strip()):
            if len(readings) > 1:
                raise ValueError(f"could mean more than one day; {_ADVICE}")
            return readings.pop()
    raise ValueError(f"is not a date with its year and a known time zone; {_ADVICE}")


def _readings(text: str) -> set[datetime]:
    if not re.search(r"\b\d{4}\b", text):
        return set()
    # No one puts the day between the year and the month.
    orders = (False,) if re.match(r"\d{4}", text) else (False, True)
    try:
        return {
            parser.parse(text, default=filler, dayfirst=order, tzinfos=_offset)
            for filler in _FILLERS
            for order in orders
        }
    except (ValueError, OverflowError):
        return set()


def _offset(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        # Such as CST, which is in America and in China.
        raise ValueError(name)
    return offset


Date = Annotated[datetime, BeforeValidator(read_date)]


def _known_zone(name: str) -> str:
    if zone := _zones().get(name.strip().lower()):
        return zone
    raise ValueError("is not a time zone; name one as in Europe/Lisbon or UTC")


@cache
def _zones() -> dict[str, str]:
    return {zone.lower(): zone for zone in available_timezones()}


TimeZone = Annotated[str, AfterValidator(_known_zone)]
