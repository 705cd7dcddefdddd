"""What the runner needs of a runtime."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from wuphf_domain.memory.models import AskModel, ModelAnswer
from wuphf_domain.office.spending import Usage

# One of the office's tools may run a test suite for half an hour.
TOOL_SECONDS = 1900


class Progress(Protocol):
    def stirred(self) -> None:
        """Any sign of life. There is none while one of the office's tools is at work."""

    async def said(self, text: str) -> None:
        """Live text, about twice a second at most. The pieces add up to all that the model said."""

    def spent(self, usage: Usage) -> None:
        """The run's total so far, told as soon as it is known, so that a run that is cut off counts too."""


@dataclass(frozen=True)
class Assignment:
    agent: str
    prefix: str
    packet: str
    mcp_url: str
    token: str = field(repr=False)
    # Model requests.
    max_steps: int
    web_search: bool
    progress: Progress


@dataclass(frozen=True)
class Finish:
    text: str = ""
    # Why the run ended early, in words for the person who asked.
    problem: str = ""


class NoModel(Exception):
    """The message says what to install or set."""


class Unreachable(NoModel):
    """Its server does not answer, which may pass."""


class UsageLimit(Exception):
    """A rate limit, a subscription's limit, or no credit left."""

    def __init__(self, message: str, resets_at: datetime | None = None) -> None:
        super().__init__(message)
        self.resets_at = resets_at


class Provider(Protocol):
    async def run(self, assignment: Assignment) -> Finish:
        """Raises `NoModel`, `UsageLimit`, or `Unavailable` if the office's tools are out of reach.

        Cancelling ends it, and every process that it started.
        """

    async def answer(self, question: AskModel) -> ModelAnswer:
        """Raises `NoModel`, also for a model that is overloaded, or `UsageLimit`. Cancelling ends it."""

    async def diagnose(self) -> str | None:
        """What to install or set, if anything. It costs no tokens, and no turn waits for it."""


class Unusable:
    """Stands in for a provider that cannot be made, so that the reason reaches whoever asks."""

    def __init__(self, advice: str) -> None:
        self._advice = advice

    async def run(self, assignment: Assignment) -> Finish:
        raise NoModel(self._advice)

    async def answer(self, question: AskModel) -> ModelAnswer:
        raise NoModel(self._advice)

    async def diagnose(self) -> str | None:
        return self._advice


class NoProvider(Unusable):
    def __init__(self) -> None:
        super().__init__(
            "This office runs with no model. Start it with `--provider claude-code` to use Claude Code, "
            "or with `--provider ollama` to use a local model."
        )

    async def diagnose(self) -> str | None:
        # The owner chose this, so nothing is wrong.
        return None
