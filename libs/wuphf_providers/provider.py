"""What the runner needs of a runtime."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

from wuphf_domain.memory.models import AskModel, ModelAnswer
from wuphf_domain.office.desk import Usage

# Statuses that say nothing against the question: out of credit, rate limit, gateway, overload.
BUSY_STATUSES = (402, 429, 502, 503, 504, 529)

OnText = Callable[[str], Awaitable[None]]


@dataclass(frozen=True)
class Assignment:
    prefix: str
    packet: str
    mcp_url: str
    token: str
    # Told each piece of text as the model says it.
    on_text: OnText


@dataclass(frozen=True)
class Finish:
    text: str = ""
    # Why the run ended early, in words for the person who asked.
    problem: str = ""
    usage: Usage = Usage()  # noqa: RUF009  # It is frozen.


class NoModel(Exception):
    """The message says what to install or set."""


class Provider(Protocol):
    async def run(self, assignment: Assignment) -> Finish:
        """Raises `NoModel`, or `Unavailable` if the office's tools are out of reach. Cancelling ends it."""

    async def answer(self, question: AskModel) -> ModelAnswer:
        """Raises `NoModel`, also for a model that is overloaded. Cancelling ends it."""

    async def diagnose(self) -> str | None:
        """What to install or set, if anything. It costs no tokens, and no turn waits for it."""


class NoProvider:
    _ADVICE = (
        "This office runs with no model. Start it with `--provider claude-code` to use Claude Code, "
        "or with `--provider ollama` to use a local model."
    )

    async def run(self, assignment: Assignment) -> Finish:
        raise NoModel(self._ADVICE)

    async def answer(self, question: AskModel) -> ModelAnswer:
        raise NoModel(self._ADVICE)

    async def diagnose(self) -> str | None:
        # The owner chose this, so nothing is wrong.
        return None
