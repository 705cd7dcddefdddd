"""What the wiki's writer tells others, and what they can ask it."""

from wuphf_domain.payloads import Binary, Payload, Value
from wuphf_domain.text import Slug

LISTED_PATHS = 100


class WikiCommitted(Payload):
    """Ids and paths, never text: git alone holds that, so that erasing it there is enough."""

    TYPE = "wuphf.wiki.committed.v1"

    commit: str
    author: Slug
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
