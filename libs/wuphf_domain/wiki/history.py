"""What the wiki's writer tells others, and what they can ask it."""

from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from wuphf_domain.payloads import Binary, Payload, Value
from wuphf_domain.text import Actor, Text

LISTED_PATHS = 100
LISTED_COMMITS = 500
DIFF_CHARACTERS = 200_000

# A commit, or a file's version, with or without an ETag's quotes. Git can take it for nothing else.
ObjectId = Annotated[
    str,
    StringConstraints(pattern='^"?[0-9a-fA-F]{7,40}"?$'),
    AfterValidator(lambda given: given.strip('"').lower()),
]


class WikiCommitted(Payload):
    """Ids and paths, never text: git alone holds that, so that erasing it there is enough."""

    TYPE = "wuphf.wiki.committed.v1"

    commit: str
    author: Actor
    # None for a commit that was made by hand.
    write_id: str | None
    # The first `LISTED_PATHS` of `path_count`.
    paths: tuple[str, ...]
    path_count: int

    @property
    def subject(self) -> str:
        return f"wiki.committed.{self.author}"

    def describe(self) -> str:
        more = f" and {self.path_count - 3} more" if self.path_count > 3 else ""
        return f"committed {', '.join(self.paths[:3]) or 'no change'}{more} ({self.commit[:7]})"


class ReadFile(Payload):
    TYPE = "wuphf.wiki.read-file.v1"

    path: str

    @property
    def subject(self) -> str:
        return "wiki.read.file"


class WikiFile(Value):
    path: str
    content: Binary
    version: str


class ReadVersion(Payload):
    TYPE = "wuphf.wiki.read-version.v1"

    path: Text
    version: ObjectId = Field(description="A version of the file, or a commit")

    @property
    def subject(self) -> str:
        return "wiki.read.version"


class ListFiles(Payload):
    TYPE = "wuphf.wiki.list-files.v1"

    folder: Text

    @property
    def subject(self) -> str:
        return "wiki.read.files"


class FileVersions(Value):
    versions: dict[str, str] = Field(description="By path from the folder")


class CommitSummary(Value):
    commit: str
    author: str = Field(description="The name in git")
    actor: str = Field(description="An agent's slug, or `you` for a person")
    time: datetime
    subject: str


class ReadHistory(Payload):
    TYPE = "wuphf.wiki.read-history.v1"

    path: Text
    limit: int = Field(default=50, ge=1, le=LISTED_COMMITS)

    @property
    def subject(self) -> str:
        return "wiki.read.history"


class Revision(CommitSummary):
    path: str = Field(description="Where the file was then")
    version: str | None = Field(description="Null for a commit that deleted it")


class FileHistory(Value):
    path: str
    revisions: list[Revision]
    has_more: bool


class ReadProvenance(Payload):
    TYPE = "wuphf.wiki.read-provenance.v1"

    path: Text

    @property
    def subject(self) -> str:
        return "wiki.read.provenance"


class Provenance(Value):
    # It cites a source, was imported, or was written by an agent that had outside text before it.
    is_from_outside: bool


class ReadCause(Payload):
    """Which recent commit last changed any of these files, for work that follows from them."""

    TYPE = "wuphf.wiki.read-cause.v1"

    paths: tuple[Text, ...] = Field(min_length=1)

    @property
    def subject(self) -> str:
        return "wiki.read.cause"


class Cause(Value):
    correlation_id: str | None = None
    causation_id: str | None = None


class ReadAudit(Payload):
    TYPE = "wuphf.wiki.read-audit.v1"

    before: ObjectId | None = Field(default=None, description="The `next_before` of the page before")
    limit: int = Field(default=50, ge=1, le=LISTED_COMMITS)

    @property
    def subject(self) -> str:
        return "wiki.read.audit"


class AuditEntry(CommitSummary):
    paths: list[str] = Field(description=f"The first {LISTED_PATHS} of `path_count`")
    path_count: int


class Audit(Value):
    entries: list[AuditEntry]
    next_before: str | None = Field(description="Null on the last page")


class ReadDiff(Payload):
    TYPE = "wuphf.wiki.read-diff.v1"

    path: Text
    old: ObjectId | None = Field(default=None, description="A version or a commit; else the one before `new`")
    new: ObjectId | None = Field(default=None, description="A version or a commit; else the latest")

    @property
    def subject(self) -> str:
        return "wiki.read.diff"


class Diff(Value):
    path: str
    old_version: str | None = Field(description="Null where there was no file")
    new_version: str | None
    diff: str = Field(description="The hunks of a unified diff")
    is_cut_short: bool
    is_binary: bool


class ReadHead(Payload):
    TYPE = "wuphf.wiki.read-head.v1"

    # Commits whose distance from the head is wanted.
    since: tuple[str, ...] = ()
    # An earlier head to measure from, for a reader that need not wait for what came after it.
    pinned: str | None = None

    @property
    def subject(self) -> str:
        return "wiki.read.head"


class Head(Value):
    commit: str
    behind: dict[str, int]
    # False until the writer has looked over a commit that was made by hand, and committed such an edit.
    is_checked: bool = True
    # Why writes cannot land at the moment, such as a rebase by hand.
    blocked: str | None = None


class WikiPosition(Value):
    """How far a projection has come. It holds all of `commit`, and may hold part of the way to `toward`."""

    commit: str | None = None
    toward: str | None = None
