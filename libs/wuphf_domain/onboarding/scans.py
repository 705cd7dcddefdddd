"""A scan of the company's website and files: what was asked, and how far it has come."""

from typing import Literal

from pydantic import Field

from wuphf_domain.errors import KeyReused
from wuphf_domain.payloads import Payload, Value

SCAN_SUBJECT = "office.onboarding.scan"
MOST_FILES = 20
MODEL_SECONDS = 600
_MOST_SKIPPED, _REMEMBERED_REQUESTS, _REMEMBERED_TEXTS = 40, 20, 60

Topic = Literal["about", "owner", "product"]
Stage = Literal["reading", "writing", "refining", "done"]


class Bounds(Value):
    """On reading a website."""

    pages: int = Field(default=12, description="Those that fail count too")
    page_bytes: int = 2 * 1024 * 1024
    total_bytes: int = 8 * 1024 * 1024
    seconds: float = 90


class ScanSource(Value):
    name: str
    path: str = Field(description="The artifact")
    url: str | None = Field(default=None, description="Null for a file")


class Skipped(Value):
    name: str
    reason: str


class ScanPage(Value):
    topic: Topic
    path: str
    claims: int = 0
    problem: str | None = Field(default=None, description="Why it was not written")


class Scan(Value):
    id: str
    website: str
    files: tuple[ScanSource, ...]
    stage: Stage = Field(default="reading", description="From `refining` on, the pages are in the wiki")
    read: tuple[ScanSource, ...] = Field(default=(), description="The website's pages")
    skipped: tuple[Skipped, ...] = ()
    pages: tuple[ScanPage, ...] = ()
    dropped_claims: int = Field(default=0, description="The model's, which their sources do not bear out")
    remark: str | None = Field(default=None, description="Why the pages hold quotes, not a model's summary")

    def skipping(self, skipped: Skipped, *, is_last: bool = False) -> "Scan":
        """Why the reading ended is told however long the list is."""
        is_listed = skipped not in self.skipped and (is_last or len(self.skipped) < _MOST_SKIPPED)
        return self.model_copy(update={"skipped": (*self.skipped, skipped)}) if is_listed else self


class ScanChanged(Payload):
    """A new scan takes the place of the last, whether that is done or not."""

    TYPE = "wuphf.onboarding.scan-changed.v1"

    scan: Scan
    is_start: bool = False
    # By the id of each recent scan, the digest of its request.
    requests: dict[str, str]
    # By a digest of a page's address and text, its artifact. On another day it would be kept again.
    artifacts: dict[str, str]

    @property
    def subject(self) -> str:
        return SCAN_SUBJECT

    def describe(self) -> str:
        scan = self.scan
        return f"scan of {scan.website or 'files'}: {scan.stage}, {len(scan.read)} pages read"


def start(last: ScanChanged | None, scan: Scan, digest: str) -> ScanChanged | None:
    requests = last.requests if last else {}
    if scan.id in requests:
        if requests[scan.id] != digest:
            raise KeyReused
        return None
    return ScanChanged(
        scan=scan,
        is_start=True,
        requests=_newest(requests | {scan.id: digest}, _REMEMBERED_REQUESTS),
        artifacts=last.artifacts if last else {},
    )


def advance(last: ScanChanged | None, scan: Scan, artifacts: dict[str, str]) -> ScanChanged | None:
    if last is None or last.scan.id != scan.id or last.scan == scan:
        return None
    return ScanChanged(scan=scan, requests=last.requests, artifacts=_newest(artifacts, _REMEMBERED_TEXTS))


def _newest(entries: dict[str, str], count: int) -> dict[str, str]:
    return dict(list(entries.items())[-count:])
