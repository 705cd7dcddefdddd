"""Why a turn or a job may not run now. A stop keeps the work, and says how to go on."""

from datetime import datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from wuphf_domain.ids import derive_id
from wuphf_domain.office.controls import Rest
from wuphf_domain.office.spending import Budget, Day
from wuphf_domain.payloads import Value

StopKind = Literal["paused", "disabled", "budget", "usage_limit", "loop", "retry"]


class Stop(Value):
    kind: StopKind
    # The same for all that one cause stops, so that it is said once.
    id: str
    advice: str
    # When to look again unasked.
    until: datetime | None = None


def paused(pause: str) -> Stop:
    advice = "Work is paused, and what is asked meanwhile is kept. `/resume` goes on."
    return Stop(kind="paused", id=derive_id("paused", pause), advice=advice)


def disabled(agent: str, chain: str) -> Stop:
    advice = f"@{agent} is disabled. `/agent enable {agent}` has it take up what waits for it."
    return Stop(kind="disabled", id=derive_id("disabled", agent, chain), advice=advice)


def over_budget(budget: Budget, day: Day) -> Stop:
    what = (
        "Background jobs have used their budget" if budget.share == "background" else "The budget is used up"
    )
    return Stop(
        kind="budget",
        id=derive_id(budget.share, day.start.isoformat(), str(budget.limit)),
        advice=(
            f"{what} for today: {budget}. Work goes on at midnight ({day.end.tzinfo}), "
            f"or at once if you raise it with `/config set {budget.key} AMOUNT`."
        ),
        until=day.end,
    )


def at_usage_limit(provider: str, rest: Rest, time_zone: str) -> Stop:
    return Stop(
        kind="usage_limit",
        id=derive_id(provider, rest.since.isoformat()),
        advice=(
            f"Work on {provider} is kept, and is tried again at "
            f"{rest.until.astimezone(ZoneInfo(time_zone)):%H:%M %Z on %d %B}. `/resume` tries now, and "
            f"`/provider` chooses another. {rest.reason}"
        ),
        until=rest.until,
    )


def before_retry(attempt: int, first_seconds: float, now: datetime) -> Stop | None:
    """After this attempt at a task has failed. Each wait is twice the last."""
    if not first_seconds:
        return None
    return Stop(
        kind="retry",
        id="retry",
        advice="A task's turn has failed, and is tried again shortly. `/resume` tries now.",
        until=now + timedelta(seconds=first_seconds * 2 ** (attempt - 1)),
    )


def after_sleep(woke_at: datetime, now: datetime) -> Stop:
    """A sleep breaks the connection to the model, and the network takes a moment to come back."""
    return Stop(
        kind="retry",
        id=derive_id("slept", woke_at.isoformat()),
        advice="The machine has slept, which cut a turn off. It is tried again in a few seconds.",
        until=now + timedelta(seconds=5),
    )


def in_a_loop(chain: str, turns: int) -> Stop:
    return Stop(
        kind="loop",
        id=derive_id("loop", chain),
        advice=(
            f"The agents have taken {turns} turns on one message with no task advancing, so they stop here "
            "(`max_turns_without_progress`). They still answer you, and `/resume` lets them go on."
        ),
    )
