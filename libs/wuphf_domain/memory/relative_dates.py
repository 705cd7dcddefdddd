"""Dates as a source says them, such as "last Monday", counted from the source's own date."""

import re
from datetime import UTC, datetime

_PREPOSITION = re.compile(r"^(?:since|from|as of|starting|effective|until|by|on|to)\s+", re.IGNORECASE)
_LOOKS_AHEAD = re.compile(r"\b(?:will|next|starts|starting|joins|going to|due|by)\b", re.IGNORECASE)
# Either order of day and month is someone's habit.
_TWO_WAYS = re.compile(r"(?<![\d/.-])(0?[1-9]|1[0-2])[/.-](?!0?\1\b)(0?[1-9]|1[0-2])\b")
_LONGEST = 60


def date_meant(phrase: str, sentence: str, said_at: datetime) -> datetime | None:
    """None where the phrase is no date, or could be more than one."""
    # Only the extractor needs it, and it is slow to load.
    import dateparser

    words = _PREPOSITION.sub("", phrase.strip())
    if not words or len(words) > _LONGEST or _TWO_WAYS.search(words) or re.fullmatch(r"\d{1,3}", words):
        return None
    try:
        past, future = (
            dateparser.parse(
                words,
                settings={
                    "RELATIVE_BASE": said_at.replace(tzinfo=None),
                    "PREFER_DATES_FROM": direction,
                    "PREFER_DAY_OF_MONTH": "first",
                    "PREFER_MONTH_OF_YEAR": "first",
                    "TIMEZONE": "UTC",
                    "RETURN_AS_TIMEZONE_AWARE": True,
                },
            )
            for direction in ("past", "future")
        )
    except (ValueError, OverflowError):
        return None
    if past is None or future is None:
        return None
    # "Monday" goes by the tense. "3 March" is the nearest one.
    if (future - past).days <= 14:
        return (future if _LOOKS_AHEAD.search(sentence) else past).astimezone(UTC)
    return min(past, future, key=lambda moment: abs(moment - said_at)).astimezone(UTC)
