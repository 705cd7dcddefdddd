"""What the office says about itself, and what an operator can ask of it."""

from wuphf_domain.payloads import Binary, Payload, Value
from wuphf_domain.wiki.history import WikiPosition

PROJECTION_PARTS = ("postgres.office", "postgres.wiki", "opensearch.office", "opensearch.wiki")


class Done(Value):
    """The answer that only says so."""


class Ping(Payload):
    TYPE = "wuphf.service.ping.v1"

    service: str

    @property
    def subject(self) -> str:
        return f"service.ping.{self.service}"


class Rebuild(Payload):
    """Drop the projections. The projector then fills them again."""

    TYPE = "wuphf.projector.rebuild.v1"

    @property
    def subject(self) -> str:
        return "projector.rebuild"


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


class DeadLetter(Payload):
    """A message that a consumer gave up on, byte for byte, with the reason."""

    TYPE = "wuphf.dead.letter.v1"

    consumer: str
    stream: str
    sequence: int
    original_subject: str
    reason: str
    body: Binary

    @property
    def subject(self) -> str:
        return f"dead.{self.consumer}.{self.stream}.{self.sequence}"

    def describe(self) -> str:
        return f"{self.consumer} gave up on {self.original_subject}: {self.reason}"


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
