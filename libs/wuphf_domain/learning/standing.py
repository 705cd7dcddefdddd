"""A skill's log, and what its rows add up to. Only the log makes a text count, never the text itself."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints

from wuphf_domain.learning.guard import Verdict
from wuphf_domain.memory.rows import Moment
from wuphf_domain.office.roster import is_person
from wuphf_domain.payloads import Value
from wuphf_domain.text import Text

Status = Literal["proposed", "active", "disabled", "archived", "rejected"]
Origin = Literal["person", "agent", "scanner", "failures", "playbook", "hub"]
Decision = Literal["approve", "reject", "disable", "enable", "archive", "restore"]
BlobId = Annotated[str, StringConstraints(pattern="^[0-9a-f]{40}$")]

_SHELVED: dict[str, Status] = {"disable": "disabled", "archive": "archived", "reject": "rejected"}
_MOST_SOURCES = 50


class Edition(Value):
    """One exact text of a skill, with its attachments."""

    digest: str
    files: dict[str, BlobId] = Field(
        min_length=1, description="Each file's blob id. The instructions come first"
    )

    @property
    def path(self) -> str:
        return next(iter(self.files))


class Step(Value):
    op: Literal["write", "remove", "cite", "publish", Decision]
    created_at: Moment
    created_by: Text
    # What was written or approved.
    edition: Edition | None = None
    verdict: Verdict = "safe"
    origin: Origin | None = None
    is_from_outside: bool = False
    sources: tuple[Text, ...] = ()
    hub: Text = ""
    revision: Text = ""
    url: Text = ""
    reason: Text = ""


@dataclass
class Standing:
    history: list[Step] = field(default_factory=list)
    first_write: Step | None = None
    last_write: Step | None = None
    approval: Step | None = None
    # What has taken it out of use.
    shelving: Step | None = None
    install: Step | None = None
    is_removed: bool = False
    is_from_outside: bool = False
    # A person has rejected a text under this name, and approved none since.
    was_turned_down: bool = False
    # Until it is approved or undone, a person's edit on top of it approves nothing.
    has_unapproved_words: bool = False
    # A person has edited on top of such words.
    has_persons_edit: bool = False
    sources: tuple[str, ...] = ()

    @classmethod
    def after(cls, steps: Iterable[Step]) -> Self:
        standing = cls()
        for step in steps:
            standing.apply(step)
        return standing

    @property
    def status(self) -> Status:
        if self.shelving:
            return _SHELVED[self.shelving.op]
        return "active" if self.approval else "proposed"

    @property
    def written(self) -> Edition | None:
        return self.last_write.edition if self.last_write else None

    @property
    def approved(self) -> Edition | None:
        return self.approval.edition if self.approval else None

    @property
    def has_edit(self) -> bool:
        """Whether the files say something other than what was approved."""
        return bool(self.approved and self.written and self.approved.digest != self.written.digest)

    @property
    def needs_person(self) -> bool:
        return bool(self.why_only_a_person)

    @property
    def why_only_a_person(self) -> str:
        if self.is_from_outside:
            return "Its text was drawn from outside the team"
        if self.was_turned_down:
            return "A person has rejected an earlier text"
        return "The guard objects" if self.last_write and self.last_write.verdict != "safe" else ""

    def knows(self, edition: Edition | None) -> bool:
        """Whether the log has caught up with the files."""
        noted = None if self.is_removed or self.status == "rejected" else self.written
        return (noted and (noted.path, noted.digest)) == (edition and (edition.path, edition.digest))

    def apply(self, step: Step) -> None:
        self.history.append(step)
        match step.op:
            case "write" if step.edition:
                self._write(step)
            case "approve" if step.edition:
                self.approval, self.has_unapproved_words, self.has_persons_edit = step, False, False
            case "remove":
                self.is_removed = True
            case "reject" if self.approval:
                # It is the edit that is rejected.
                pass
            case "reject" | "disable" | "archive":
                self.shelving = step
            case "enable" | "restore":
                self.shelving = None
        if step.op in ("approve", "reject") and is_person(step.created_by):
            self.was_turned_down = step.op == "reject"
        self.sources = tuple(dict.fromkeys((*self.sources, *step.sources)))[-_MOST_SOURCES:]

    def _write(self, step: Step) -> None:
        if self.is_removed or self.status == "rejected":
            # The name starts afresh.
            vars(self).update(vars(Standing(self.history, was_turned_down=self.was_turned_down)))
        self.first_write, self.last_write = self.first_write or step, step
        self.install = step if step.hub else self.install
        self.is_from_outside |= step.is_from_outside
        is_unapproved = self.has_unapproved_words or not is_person(step.created_by)
        self.has_unapproved_words = is_unapproved and (self.approval is None or self.has_edit)
        self.has_persons_edit = self.has_edit and (self.has_persons_edit or is_person(step.created_by))
