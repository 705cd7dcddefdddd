"""One run of a CLI: what it is asked, and what its events have told so far."""

import asyncio
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from wuphf_domain.office.spending import Usage
from wuphf_providers.failures import Failure
from wuphf_providers.live_text import LiveText
from wuphf_providers.provider import Assignment, Progress

Event = dict[str, Any]
# The name of the office's MCP server, which each CLI puts before the names of its tools.
SERVER = "office"


@dataclass(frozen=True)
class Job:
    """A turn, or a question with the schema of its answer."""

    instructions: str
    prompt: str
    max_steps: int
    turn: Assignment | None = None
    schema: dict[str, Any] | None = None

    @property
    def web_search(self) -> bool:
        return self.turn is not None and self.turn.web_search


class _Unwatched:
    def stirred(self) -> None: ...

    async def said(self, text: str) -> None: ...

    def spent(self, usage: Usage) -> None: ...


class Transcript(ABC):
    def __init__(self, job: Job, stdin: asyncio.StreamWriter) -> None:
        self.job = job
        self.stdin = stdin
        self.progress: Progress = job.turn.progress if job.turn else _Unwatched()
        self.live = LiveText(self.progress)
        self.usage = Usage()
        self.text = ""
        self.failure: Failure | None = None
        self.is_complete = False
        self.is_cut_short = False
        self.is_out_of_steps = False
        self.has_failed_call = False

    @property
    def is_over(self) -> bool:
        return self.is_complete or self.is_out_of_steps or self.failure is not None

    def begin(self) -> None:
        self.stdin.write(self.job.prompt.encode())
        self.stdin.close()

    @abstractmethod
    async def read(self, event: Event) -> None: ...

    def end(self, status: int | None) -> None:  # noqa: B027  # Most have an event for that.
        """The CLI has ended by itself, with no event that said so."""

    def spend(self, total: Usage) -> None:
        self.usage = total
        self.progress.spent(total)
