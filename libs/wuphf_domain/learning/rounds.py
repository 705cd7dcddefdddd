"""Background work that asks a model in rounds: so many calls, then a rest."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Self

from pydantic import Field

from wuphf_domain.memory.rows import Moment
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import Slug


class Round(Value):
    """The mark of the last one. It is in git, so a restart starts no new one."""

    created_at: Moment | None = None

    def is_resting(self, now: datetime, minutes: float) -> bool:
        return self.created_at is not None and abs(now - self.created_at) < timedelta(minutes=minutes)


class RoundWanted(Payload):
    """Now, whatever the rest. Answered with a `RoundReport`."""

    TYPE = "wuphf.round.wanted.v1"

    worker: Slug

    @property
    def subject(self) -> str:
        return f"jobs.round.{self.worker}"


class RoundReport(Value):
    calls: int = Field(default=0, description="Questions that a model was asked")
    results: tuple[str, ...] = ()
    problems: tuple[str, ...] = Field(default=(), description="Why a model gave no answer")
    has_more: bool = Field(default=False, description="Whether material is left for the next round")
    waiting_for: str = Field(default="", description="What to install, set or wait for, if there is no model")

    def after(self, *, calls: int = 1, results: Sequence[str] = (), problem: str = "") -> Self:
        problems = (*self.problems, *filter(None, [problem]))
        return self.model_copy(
            update={"calls": self.calls + calls, "results": (*self.results, *results), "problems": problems}
        )
