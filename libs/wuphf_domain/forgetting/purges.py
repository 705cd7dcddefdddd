"""What is to be forgotten, and what the office says about it.

Text travels here only in questions and their answers, which no stream keeps.
"""

from typing import Literal, Self

from pydantic import Field, model_validator

from wuphf_domain.memory.names import Ref
from wuphf_domain.memory.rows import FactId
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import Text

PURGES_SUBJECT = "office.purges"
WIKI_SUBJECT = "wiki.forget"
STAND_INS = "office.redacted."


class Target(Value):
    """Exactly one of its fields."""

    text: Text | None = Field(default=None, max_length=1000, description="In any letter case and spacing")
    fact_id: FactId | None = None
    path: Text | None = Field(default=None, description="One file of the wiki, even a deleted one")
    message_id: int | None = Field(default=None, ge=1, lt=2**63)

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if sum(each is not None for each in (self.text, self.fact_id, self.path, self.message_id)) != 1:
            raise ValueError("name exactly one of a text, a fact, a path and a message")
        return self


class Erasure(Value):
    """A target, with all that was derived from it."""

    # They go wherever they stand.
    phrases: tuple[str, ...] = ()
    # Lines of what goes whole. Long quotes of them go too, but not from pages: two mails share a signature.
    lines: tuple[str, ...] = ()
    paths: frozenset[str] = frozenset()
    fact_ids: frozenset[str] = frozenset()
    message_id: int | None = None
    # That message's text. Long quotes of it go from pages as well.
    message: str = ""
    # For each page's version that is redacted, the one that takes its place.
    versions: dict[str, str] = Field(default_factory=dict)


class Place(Value):
    kind: str = Field(examples=["file", "fact", "commit", "message", "task", "log"])
    name: str
    count: int = Field(default=1, description="Of its versions or events")
    is_whole: bool = Field(default=False, description="All of it goes, not only the words")


class Findings(Value):
    places: list[Place]
    names: list[str] = Field(description="Names that hold the text and stay, since records refer by them")
    out_of_reach: list[str]
    is_unfinished: bool = Field(default=False, description="An earlier purge was cut short")


class Purged(Findings):
    remaining: list[Place] = Field(description="Where it was written again meanwhile. Purge once more")


class Retracted(Value):
    commit_sha: str | None = Field(description="Reverting it undoes the retraction. Null if nothing changed")
    places: list[Place]


class ForgetInWiki(Payload):
    """Asked again under the same id until it is done, so that a writer which dies is noticed."""

    TYPE = "wuphf.wiki.forget.v1"

    id: str
    step: Literal["survey_head", "survey_history", "purge"]
    target: Target
    message: str = ""
    # Those that an earlier step traced from the target, which may since have gone.
    phrases: tuple[str, ...] = ()

    @property
    def subject(self) -> str:
        return WIKI_SUBJECT


class WikiFindings(Value):
    is_done: bool = True
    erasure: Erasure = Erasure()
    places: list[Place] = Field(default_factory=list)
    names: frozenset[str] = frozenset()
    # The entities whose logs hold the facts.
    entities: tuple[Ref, ...] = ()
    # Folders with the wiki as it was before it was adopted, or recovered from the mirror.
    copies: tuple[str, ...] = ()


class PurgeChanged(Payload):
    """That there was a purge, and whether it came to its end. Nothing of what it was about."""

    TYPE = "wuphf.purge.changed.v1"

    is_finished: bool

    @property
    def subject(self) -> str:
        return PURGES_SUBJECT

    def describe(self) -> str:
        return "finished a purge" if self.is_finished else "began a purge"


def stand_in_subject(subject: str) -> str:
    return STAND_INS + subject.removeprefix("office.")


class StandIn(Payload):
    """The redacted snapshot of an erased event. Readers put it in the gap that the event has left."""

    TYPE = "wuphf.event.stand-in.v1"

    sequence: int
    original_subject: str
    # The event in its envelope.
    sealed: str

    @property
    def subject(self) -> str:
        return stand_in_subject(self.original_subject)

    def describe(self) -> str:
        return f"redacted event {self.sequence}"
