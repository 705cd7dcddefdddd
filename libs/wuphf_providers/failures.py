"""What a failed request to a model means for the office, whichever runtime made it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from wuphf_domain.text import one_line
from wuphf_providers.provider import NoModel, Unreachable, UsageLimit

# Statuses that say nothing against the question: gateway, overload.
_BUSY = (502, 503, 504, 529)
# Servers report these two with a plain 400, and each in words of its own.
_NO_CREDIT = re.compile(
    r"credit balance|insufficient_quota|exceeded your current quota|usage limit", re.IGNORECASE
)
_NO_ROOM = re.compile(
    r"context.(length|window|size)|(context|prompt|input) (is )?too long|maximum context", re.IGNORECASE
)
_OR_SWITCH = "or move to another provider with `/provider KIND`."


@dataclass(frozen=True)
class Failure:
    # Who reported it, and in which words.
    report: str
    status: int | None = None
    resets_at: datetime | None = None
    is_unreachable: bool = False


@dataclass(frozen=True)
class Advice:
    """The reason and the next step, for what only the owner can mend."""

    refused: str
    unknown_model: str
    unreachable: str

    def problem_of_turn(self, failure: Failure) -> str:
        """Raises `NoModel` or `UsageLimit` if no other turn would fare better."""
        report = _sentence(failure.report)
        if failure.is_unreachable:
            raise Unreachable(self.unreachable)
        if failure.status == 401:
            raise NoModel(self.refused)
        if failure.status in (402, 429) or _NO_CREDIT.search(report):
            raise UsageLimit(
                f"A usage limit is reached. {report}",
                failure.resets_at,
            )
        if failure.status == 403:
            # It may as well be the region or the model that is barred.
            raise NoModel(f"{self.refused} {report}")
        if failure.status == 404:
            raise NoModel(self.unknown_model)
        if failure.status == 413 or _NO_ROOM.search(report):
            return (
                f"The model's context is full. {report} Ask for a smaller piece of the work, "
                "or use a model with a larger context."
            )
        return f"{report} Ask again, {_OR_SWITCH}"

    def problem_of_question(self, failure: Failure) -> str:
        """A question can wait for a model that is overloaded, so that raises `NoModel` too."""
        problem = self.problem_of_turn(failure)
        if failure.status in _BUSY:
            raise NoModel(problem)
        return problem


def setting(kind: str, name: str) -> str:
    return f"WUPHF_{kind.upper().replace('-', '_')}_{name}"


def out_of_steps(limit: int) -> str:
    return f"I reached the limit of {limit} steps (`max_steps`, or for a task `max_task_steps`)."


def reset_time(headers: Mapping[str, str]) -> datetime | None:
    named = {name.lower(): value for name, value in headers.items()}
    wait = named.get("retry-after", "")
    with suppress(ValueError, OverflowError):
        return datetime.now(UTC) + timedelta(seconds=float(wait))
    with suppress(ValueError):
        date = parsedate_to_datetime(wait)
        return date if date.tzinfo else date.replace(tzinfo=UTC)
    return from_epoch(named.get("anthropic-ratelimit-unified-reset"))


def from_epoch(seconds: str | float | None) -> datetime | None:
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(float(seconds), UTC) if seconds else None
    return None


def _sentence(text: str) -> str:
    line = one_line(text, 400)
    return line if line.endswith((".", "!", "?", "…")) else f"{line}."
