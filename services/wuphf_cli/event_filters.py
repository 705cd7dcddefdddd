"""Which events someone who tails the bus wants to see."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from wuphf_bus.envelope import Envelope
from wuphf_domain.catalog import PAYLOAD_TYPES
from wuphf_domain.dates import read_date
from wuphf_domain.errors import Invalid
from wuphf_domain.text import one_line

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_SUBJECT = re.compile(r"((\*|[^\s.*>]+)\.)*(\*|>|[^\s.*>]+)")


@dataclass(frozen=True)
class Filters:
    """An event must meet one of each kind that is given."""

    subjects: Sequence[str] = ()
    types: Sequence[str] = ()
    actors: Sequence[str] = ()
    chains: Sequence[str] = ()

    def __post_init__(self) -> None:
        for subject in self.subjects:
            if not _SUBJECT.fullmatch(subject):
                raise Invalid(f"'{one_line(subject, 80)}' is no subject, as 'office.chat.*' or 'wiki.>' is.")
        for words in self.types:
            if not any(_is_of(kind, words) for kind in PAYLOAD_TYPES):
                raise Invalid(f"No type has '{one_line(words, 80)}' in it. `wuphf asyncapi` lists them.")

    def admit(self, event: Envelope) -> bool:
        return (
            (not self.subjects or any(_matches(event.data.subject, each) for each in self.subjects))
            and (not self.types or any(_is_of(event.type, each) for each in self.types))
            and (not self.actors or event.actor in self.actors)
            and (not self.chains or event.correlationid.startswith(tuple(self.chains)))
        )


def read_since(typed: str, now: datetime) -> datetime:
    """A while ago, a time of day, or a date. With no zone named, that of `now`."""
    try:
        if ago := re.fullmatch(r"(\d+) ?([smhdw])", typed):
            return now - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
        if clock := re.fullmatch(r"(\d\d?):(\d\d)(?::(\d\d))?", typed):
            hour, minute, second = map(int, clock.groups(default="0"))
            today = now.replace(hour=hour, minute=minute, second=second, microsecond=0)
            return today if today <= now else today - timedelta(days=1)
        moment = read_date(typed)
    except (ValueError, OverflowError):
        raise Invalid(
            f"--since cannot read '{one_line(typed, 80)}'. Write it as in 10m, 2h, 14:30 or 2025-03-04."
        ) from None
    return moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)


def _is_of(kind: str, words: str) -> bool:
    return f".{words}." in f".{kind}."


def _matches(subject: str, pattern: str) -> bool:
    wildcards = {"*": "[^.]+", ">": ".+"}
    tokens = (wildcards.get(token) or re.escape(token) for token in pattern.split("."))
    return re.fullmatch(r"\.".join(tokens), subject) is not None
