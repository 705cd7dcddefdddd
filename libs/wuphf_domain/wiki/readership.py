"""Who has written, read and looked for a page, and when."""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import AwareDatetime

from wuphf_domain.ids import derive_id
from wuphf_domain.office.steps import WIKI_READ, WIKI_SEARCH, ToolCalled
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import Actor, Text
from wuphf_domain.wiki.notebooks import NOTEBOOK_READ

SWEEPS_SUBJECT = "office.archive"

_ONE_SITTING = timedelta(minutes=10)

Signal = Literal["read", "found", "flagged", "rejected"]


class Touch(Value):
    by: str
    at: AwareDatetime


class LastKnown(Value):
    """Who last knew about a page. None where no one has, or where that cannot be told just now."""

    last_written: Touch | None = None
    last_read: Touch | None = None


class Read(Value):
    path: Text
    reader: Actor
    at: AwareDatetime


class PageRead(Payload):
    """A read through the API. One through MCP is a `ToolCalled`."""

    TYPE = "wuphf.page.read.v1"

    read: Read

    @property
    def subject(self) -> str:
        return f"office.read.{self.read.reader}"

    @property
    def sitting(self) -> str:
        """The same for one reader's reads of one page within a few minutes, so that one of them is kept."""
        read = self.read
        return derive_id("read", read.reader, read.path, read.at.timestamp() // _ONE_SITTING.total_seconds())

    def describe(self) -> str:
        return f"read {self.read.path}"


class ReadsCarriedOver(Payload):
    TYPE = "wuphf.reads.carried-over.v1"

    reads: tuple[Read, ...]

    @property
    def subject(self) -> str:
        return f"office.carried-over.{derive_id(self.model_dump_json())}"

    def describe(self) -> str:
        return f"carried over {len(self.reads)} reads"


class DemandShown(Payload):
    TYPE = "wuphf.notebook.demand-shown.v1"

    actor: Actor
    signal: Literal["found", "flagged"]
    paths: tuple[Text, ...]

    @property
    def subject(self) -> str:
        return f"office.demand.{self.actor}"

    def describe(self) -> str:
        return f"{self.signal} {', '.join(self.paths)}"


class SweepEvent(Payload):
    next_at: AwareDatetime

    @property
    def subject(self) -> str:
        return SWEEPS_SUBJECT


class WatchBegan(SweepEvent):
    """From here on the office knows who reads what."""

    TYPE = "wuphf.archive.watch-began.v1"

    def describe(self) -> str:
        return "began to watch for unused pages"


class ArchiveSwept(SweepEvent):
    TYPE = "wuphf.archive.swept.v1"

    # The first `LISTED_PATHS` of `path_count`.
    paths: tuple[str, ...]
    path_count: int

    def describe(self) -> str:
        return f"archived {self.path_count} unused pages"


class AskLastWrite(Payload):
    """Asked of the projector, and answered with a `LastKnown`."""

    TYPE = "wuphf.projector.last-write.v1"

    path: str

    @property
    def subject(self) -> str:
        return "projector.last-write"


class AskUnedited(Payload):
    """Which files git alone would allow to be archived."""

    TYPE = "wuphf.projector.unedited.v1"

    since: AwareDatetime

    @property
    def subject(self) -> str:
        return "projector.unedited"


class Unedited(Value):
    # By path.
    versions: dict[str, str]


def reads_in(event: Payload, at: datetime) -> tuple[Read, ...]:
    match event:
        case PageRead(read=read):
            return (read,)
        case ReadsCarriedOver(reads=reads):
            return reads
        case ToolCalled(ok=True, path=str(path)) if event.tool in (WIKI_READ, WIKI_SEARCH, NOTEBOOK_READ):
            return (Read.model_construct(path=path, reader=event.agent, at=at),)
        case _:
            return ()
