"""What the office says about itself, and what an operator can ask of it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Self

from pydantic import Field

from wuphf_domain.connections import Connection
from wuphf_domain.ids import derive_id
from wuphf_domain.payloads import Binary, Payload, Value
from wuphf_domain.wiki.history import WikiPosition

VECTORS, REBUILD = "vectors", "rebuild"
PROJECTION_PARTS = (
    REBUILD,
    "postgres.office",
    "postgres.wiki",
    "opensearch.office",
    "opensearch.wiki",
    VECTORS,
)


class Done(Value):
    """The answer that only says so."""


class Ping(Payload):
    TYPE = "wuphf.service.ping.v1"

    service: str

    @property
    def subject(self) -> str:
        return f"service.ping.{self.service}"


class Rebuild(Payload):
    """Fill new projections, to take the place of the old."""

    TYPE = "wuphf.projector.rebuild.v1"

    @property
    def subject(self) -> str:
        return "projector.rebuild"


class AskRebuild(Payload):
    TYPE = "wuphf.projector.ask-rebuild.v1"

    @property
    def subject(self) -> str:
        return "projector.rebuild-progress"


class RebuildProgress(Value):
    """Counted in events and files."""

    running: bool = False
    done: int = 0
    total: int = 0

    @classmethod
    def of_all(cls, stores: Sequence[Self]) -> Self:
        """That of the slowest."""
        return min((store for store in stores if store.running), key=lambda s: s.done, default=cls())


class CheckModel(Payload):
    """Asked of a runner, since only it knows the settings, the PATH and the login with which turns run."""

    TYPE = "wuphf.runner.check-model.v1"

    @property
    def subject(self) -> str:
        return "runner.check-model"


class ModelState(Value):
    provider: str
    # What to install or set, if anything.
    problem: str | None


class FailedJob(Value):
    """A dead letter, as a person is shown it."""

    id: int
    consumer: str
    about: str
    reason: str
    failed_at: datetime
    can_be_retried: bool


class FailedJobDetail(FailedJob):
    correlation_id: str | None = Field(description="Of the message that failed, if it had one")
    subject: str
    body: str = Field(description="The message that failed, as text")


class DeadLetter(Payload):
    """A message that a consumer gave up on, byte for byte, with the reason."""

    TYPE = "wuphf.dead.letter.v1"

    consumer: str
    stream: str
    sequence: int
    original_subject: str
    reason: str
    body: Binary
    # For work that was owed and never queued, and so has no sequence.
    chore: str | None = None

    @property
    def subject(self) -> str:
        return f"dead.{self.consumer}.{self.stream}.{derive_id(self.chore) if self.chore else self.sequence}"

    @property
    def can_be_retried(self) -> bool:
        return self.stream == "WORK"

    def shown(self, number: int, failed_at: datetime) -> FailedJob:
        return FailedJob(
            id=number,
            consumer=self.consumer,
            about=self.chore or self.original_subject,
            reason=self.reason,
            failed_at=failed_at,
            can_be_retried=self.can_be_retried,
        )

    def describe(self) -> str:
        return f"{self.consumer} gave up on {self.chore or self.original_subject}: {self.reason}"


class ChoreDue(Payload):
    """A chore that had become a dead letter is to be tried again, or else marked as given up."""

    TYPE = "wuphf.chore.due.v1"

    worker: str
    chore: str
    give_up: bool = False

    @property
    def subject(self) -> str:
        return f"jobs.retry.{self.worker}.chore"


class AskBacklog(Payload):
    TYPE = "wuphf.chore.ask-backlog.v1"

    worker: str

    @property
    def subject(self) -> str:
        return f"service.backlog.{self.worker}"


class Backlog(Value):
    owed: int
    # What to install, set or wait for, if the work cannot go on.
    waiting_for: str


class Positions(Value):
    """How far one projection has followed the two truths."""

    office: int = 0
    wiki: WikiPosition = WikiPosition()


class Health(Value):
    """What `GET /status` reports."""

    idle: bool
    # Work that is still owed, by who owes it. A part that cannot be asked is missing here.
    lag: dict[str, int]
    # The parts that do not answer, each with the reason.
    down: dict[str, str]
    dead_letters: int
    # Work that waits for a model, by who owes it. It does not count against `idle`.
    waiting: dict[str, Backlog] = Field(default_factory=dict)
    # Services outside the office. They do not count against `idle` either.
    connections: tuple[Connection, ...] = ()
