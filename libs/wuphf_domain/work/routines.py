"""A message that is sent on a schedule."""

from datetime import UTC, datetime
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError
from pydantic import Field

from wuphf_domain.dates import TimeZone
from wuphf_domain.errors import Invalid
from wuphf_domain.office.messages import MessagePosted, mentioned, names_in, notice
from wuphf_domain.office.roster import EVERYONE, OWNER, Roster
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import Slug, Text, one_line
from wuphf_domain.work.subjects import work_subject

_FORM = "Write five fields, as in `0 9 * * mon-fri`: minute, hour, day, month and weekday."

Cron = Annotated[Text, Field(max_length=200, examples=["0 9 * * mon-fri"])]
RoutineText = Annotated[
    Text, Field(min_length=1, max_length=3000, description="Wakes whom it names, or the lead")
]


class Schedule(Value):
    name: Slug
    cron: Cron
    time_zone: TimeZone
    channel: Text
    message: RoutineText

    def next_after(self, moment: datetime) -> datetime:
        if len(self.cron.split()) != 5:
            raise Invalid(f"The schedule cannot be read. {_FORM}")
        try:
            return next(CronSim(self.cron, moment.astimezone(ZoneInfo(self.time_zone)))).astimezone(UTC)
        except CronSimError as error:
            raise Invalid(f"The schedule cannot be read: {str(error).lower()}. {_FORM}") from None
        except StopIteration:
            raise Invalid("That schedule never comes round.") from None


class Routine(Schedule):
    # None while it is paused, and once it is removed.
    next_at: datetime | None
    last_at: datetime | None = None
    last_run: str | None = Field(default=None, description="The correlation id of all that followed from it")
    paused: bool = False

    @property
    def is_removed(self) -> bool:
        return self.next_at is None and not self.paused


class RoutineChanged(Payload):
    TYPE = "wuphf.routine.changed.v1"

    routine: Routine
    change: Literal["set", "fired", "paused", "resumed", "removed"]
    replaced: Schedule | None = None

    @property
    def subject(self) -> str:
        return routine_subject(self.routine.name)

    def describe(self) -> str:
        return f"{self.change} the routine {self.routine.name}"


def routine_subject(name: str) -> str:
    return work_subject(f"routine-{name}")


def checked(schedule: Schedule, roster: Roster) -> Schedule:
    """A misspelt name would wake the lead instead, time after time, with no one there to see it."""
    for name in names_in(schedule.message):
        if name not in (*roster.members, EVERYONE, OWNER):
            raise Invalid(
                f"There is no member '{one_line(name, 64)}'. Members: {', '.join(roster.members)}. "
                "Put a name that is to wake no one in backticks."
            )
    return schedule.model_copy(update={"channel": roster.channel(schedule.channel).slug})


def set_routine(old: Routine | None, schedule: Schedule, now: datetime) -> RoutineChanged | None:
    """One that is replaced keeps its last run, and stays paused."""
    kept = dict(old) if old and not old.is_removed else {}
    if (before := Schedule(**kept) if kept else None) == schedule:
        return None
    next_at = schedule.next_after(now)
    routine = Routine(**kept | dict(schedule) | {"next_at": None if kept.get("paused") else next_at})
    return RoutineChanged(routine=routine, change="set", replaced=before)


def remove(routine: Routine) -> RoutineChanged:
    gone = routine.model_copy(update={"next_at": None, "paused": False})
    return RoutineChanged(routine=gone, change="removed")


def pause(routine: Routine) -> RoutineChanged | None:
    paused = routine.model_copy(update={"next_at": None, "paused": True})
    return None if routine.paused else RoutineChanged(routine=paused, change="paused")


def resume(routine: Routine, now: datetime) -> RoutineChanged | None:
    """What it has missed is not made up for."""
    resumed = routine.model_copy(update={"next_at": routine.next_after(now), "paused": False})
    return RoutineChanged(routine=resumed, change="resumed") if routine.paused else None


def fire(routine: Routine, now: datetime, run: str | None) -> RoutineChanged | None:
    """Once, however many times were missed."""
    if routine.next_at is None or now < routine.next_at:
        return None
    return _fired(routine.model_copy(update={"next_at": routine.next_after(now)}), now, run)


def run_now(routine: Routine, now: datetime, run: str) -> RoutineChanged | None:
    """Also one that is paused. Its schedule stays as it is."""
    return None if routine.last_run == run else _fired(routine, now, run)


def _fired(routine: Routine, now: datetime, run: str | None) -> RoutineChanged:
    fired = routine.model_copy(update={"last_at": now, "last_run": run})
    return RoutineChanged(routine=fired, change="fired")


def message_of(routine: Routine, roster: Roster) -> MessagePosted:
    channel = roster.channels.get(routine.channel) or roster.channel(roster.main_room)
    slugs = mentioned(roster, routine.message)
    tagged = roster.at_work_in(channel) if EVERYONE in slugs else list(dict.fromkeys(slugs))
    addressed = [channel.dm_agent] if channel.dm_agent else tagged or [roster.lead]
    content = f"The owner's routine `{routine.name}`: {routine.message}"
    return notice(channel.slug, None, content, *addressed, kind="routine")
