"""What turns and jobs use, and the budgets that they are held to."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import Field

from wuphf_domain.office.config import Config
from wuphf_domain.payloads import Value

Share = Literal["daily", "task", "background"]

# What providers charge for a token that they read from their cache, roughly.
_CACHED_WEIGHT = 0.1


class Usage(Value):
    input_tokens: int = Field(default=0, description="Not counting those read from or written to the cache")
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_creation_tokens: int = 0
    cost_usd: float | None = None

    @property
    def tokens_in(self) -> int:
        return self.input_tokens + self.cache_read_tokens + self.cache_creation_tokens

    @property
    def unpriced_tokens(self) -> int:
        """What counts against a budget of tokens. Some runtimes price a model that they do not know at 0."""
        uncached = self.input_tokens + self.cache_creation_tokens + self.output_tokens
        return 0 if self.cost_usd else uncached + round(self.cache_read_tokens * _CACHED_WEIGHT)

    def __str__(self) -> str:
        cached = f" ({self.cache_read_tokens:,} cached)" if self.cache_read_tokens else ""
        cost = f", ${self.cost_usd:,.4f}" if self.cost_usd else ""
        return f"{self.tokens_in:,} tokens in{cached}, {self.output_tokens:,} out{cost}"


class Totals(Usage):
    total_tokens: int = 0
    requests: int = Field(default=0, description="Turns, or questions of background jobs")


class Spent(Value):
    usd: float = 0
    tokens: int = Field(default=0, description="Of runs for which no cost was reported")

    def __str__(self) -> str:
        parts = (f"${self.usd:,.2f}" if self.usd else "", f"{self.tokens:,} tokens" if self.tokens else "")
        return " and ".join(filter(None, parts)) or "nothing"


class Budget(Value):
    share: Share
    spent: Spent
    limit: Spent

    @classmethod
    def of(cls, share: Share, spent: Spent, config: Config) -> "Budget":
        limit = Spent(
            usd=getattr(config, f"{share}_budget_usd"), tokens=getattr(config, f"{share}_budget_tokens")
        )
        return cls(share=share, spent=spent, limit=limit)

    @property
    def is_used_up(self) -> bool:
        """An office may have both priced and unpriced models, whose parts of the budget add up."""
        if not (self.limit.usd and self.limit.tokens):
            return True
        return self.spent.usd / self.limit.usd + self.spent.tokens / self.limit.tokens >= 1

    @property
    def key(self) -> str:
        """The setting that would raise it."""
        by_tokens = self.spent.tokens * self.limit.usd > self.spent.usd * self.limit.tokens
        return f"{self.share}_budget_{'tokens' if by_tokens or not self.limit.tokens else 'usd'}"

    def __str__(self) -> str:
        limit = f"${self.limit.usd:,.2f}, or {self.limit.tokens:,} unpriced tokens"
        return f"{self.spent} spent; the limit is {limit}"


class SpentOnDay(Value):
    day: date = Field(description="In the office's time zone")
    share: Share
    spent: Spent


class UsageReport(Value):
    total: Totals
    today: Totals
    agents: dict[str, Totals]
    jobs: dict[str, Totals]
    tasks: dict[str, Totals]
    budgets: list[Budget]
    days: list[SpentOnDay] = Field(
        default=[], description="Of the last 30, those on which anything was spent"
    )

    def lines(self) -> list[str]:
        return [
            *(f"The {each.share} budget: {each}" for each in self.budgets),
            f"In all: {self.total}",
            *(f"@{agent}: {used} (turns: {used.requests:,})" for agent, used in self.agents.items()),
            *(f"{job}: {used} (questions: {used.requests:,})" for job, used in self.jobs.items()),
            *(f"{task}: {used}" for task, used in list(self.tasks.items())[:10]),
        ]


@dataclass(frozen=True)
class Day:
    start: datetime
    end: datetime

    @classmethod
    def of(cls, now: datetime, time_zone: str) -> "Day":
        zone = ZoneInfo(time_zone)
        today = now.astimezone(zone).date()
        return cls(*(datetime.combine(day, time(), zone) for day in (today, today + timedelta(days=1))))
