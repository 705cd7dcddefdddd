"""Reading what follows `/task` and `/calendar`."""

import re
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from wuphf_domain.dates import TimeZone
from wuphf_domain.office.config import Config
from wuphf_domain.payloads import Value
from wuphf_domain.work.plans import Draft
from wuphf_domain.work.routines import Schedule
from wuphf_domain.work.tasks import MOVES, Move, Note

_ZONE = TypeAdapter(TimeZone)
_OPTIONS = re.compile(r"(?:(?:@(?P<owner>[\w-]+)|repo:(?P<repo>\S+))(?:\s+|$)){0,2}", re.IGNORECASE)
_SCHEDULE = re.compile(
    r"(?P<name>\S+)\s+[\"`“]?(?P<cron>(?:[^\s\"`”]+\s+){4}[^\s\"`”]+)[\"`”]?\s+(?P<rest>.+)", re.DOTALL
)


class TaskMove(Value):
    move: Move
    id: str
    owner: str | None
    note: Note


def draft_in(words: str) -> Draft:
    """The first line is the title, and the rest the details."""
    options = _OPTIONS.match(words)
    assert options is not None
    title, _, details = words[options.end() :].partition("\n")
    return Draft(
        title=title.strip(), details=details.strip(), assignee=options["owner"], repo=options["repo"]
    )


def move_in(action: str, words: str) -> TaskMove | None:
    if (move := MOVES.get(action.replace("-", "_"))) is None or not words:
        return None
    count = 3 if move == "assign" else 2
    task_id, *owner, note = (words.split(maxsplit=count - 1) + [""] * count)[:count]
    return TaskMove(move=move, id=task_id, owner="".join(owner) or None, note=note)


def schedule_in(words: str, channel: str, config: Config) -> Schedule | None:
    if not (found := _SCHEDULE.fullmatch(words)):
        return None
    zone, message = config.time_zone, found["rest"]
    first, *rest = message.split(maxsplit=1)
    # Not "Japan" or "Turkey", which may be the message's first word. A misspelt Area/City is refused.
    if rest and (first.upper() == "UTC" or re.fullmatch(r"[A-Z][a-z]+/[A-Z]\S+", first)):
        zone, message = first, rest[0]
    elif rest and "/" in first:
        with suppress(ValidationError):
            zone, message = _ZONE.validate_python(first), rest[0]
    cron = " ".join(found["cron"].split())
    return Schedule(name=found["name"].lower(), cron=cron, time_zone=zone, channel=channel, message=message)
