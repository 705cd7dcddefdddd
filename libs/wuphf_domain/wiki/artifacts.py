"""Artifacts: sources, kept line for line, under a name that follows from what they are."""

import hashlib
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, ValidationError

from wuphf_domain.errors import Invalid
from wuphf_domain.limits import FILE_BYTES, NAME_BYTES, URL_CHARACTERS, check_size
from wuphf_domain.masking import mask
from wuphf_domain.memory.rows import Moment
from wuphf_domain.payloads import Value
from wuphf_domain.text import one_line
from wuphf_domain.wiki.paths import ARTIFACTS
from wuphf_domain.wiki.writes import FileChange, WikiWrite, Written

SOURCE_PATTERN = r"^[a-z][a-z0-9_-]*$"
SourceName = Annotated[str, Field(pattern=SOURCE_PATTERN, max_length=64, examples=["meetings"])]
SourceType = Literal["chat", "meeting", "email", "manual", "document"]
_RECORD_SUFFIX = ".meta.json"


class Source(Value):
    """A text that is to be kept, as it was handed over."""

    # The folder that it goes in.
    source: SourceName
    text: str
    occurred_at: datetime | None = None
    title: str | None = None
    file_name: str | None = None
    source_type: SourceType | None = None
    url: str | None = None


class ArtifactRecord(Value):
    """The file beside an artifact. The dates live in git so that a clone has them."""

    source: str
    occurred_at: Moment | None
    recorded_at: Moment
    recorded_by: str
    title: Annotated[str, AfterValidator(lambda title: one_line(title, NAME_BYTES))] | None = None
    file_name: str | None = None
    source_type: SourceType | None = None
    url: str | None = None
    write_id: str | None = None
    # Of the message or request that led to the write, if it was not the first in its chain.
    correlation_id: str | None = None

    @property
    def date(self) -> datetime:
        return self.occurred_at or self.recorded_at


@dataclass(frozen=True)
class ArtifactWrite:
    write: WikiWrite
    path: str
    record: ArtifactRecord
    masked: str | None


class Kept(Written):
    """What whoever handed over a source is told."""

    is_new: bool = Field(description="False if the wiki had this text with this date already")
    occurred_at: datetime | None
    masked: str | None = Field(description="Which secrets were taken out, if any")


def record_path(artifact_path: str) -> str:
    return artifact_path.removesuffix(".md") + _RECORD_SUFFIX


def artifact_of(path: str) -> str | None:
    """The artifact that a file is the record of, if it is one."""
    is_record = path.startswith(ARTIFACTS) and path.endswith(_RECORD_SUFFIX)
    return path.removesuffix(_RECORD_SUFFIX) + ".md" if is_record else None


def read_record(record: str) -> ArtifactRecord | None:
    try:
        return ArtifactRecord.model_validate_json(record)
    except ValidationError:
        return None


def spoken_line(speaker: str, words: str) -> str:
    """A message in a transcript. It has no second line, which could pass for another speaker's."""
    return f"{speaker}: {' '.join(words.split())}\n"


def normalise(text: str) -> str:
    """The same for a text, whichever system or editor saved it."""
    return unicodedata.normalize("NFC", text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def store_artifact(
    new: Source, author: str, now: datetime, write_id: str | None = None, correlation_id: str | None = None
) -> ArtifactWrite:
    """The one door for every source."""
    text = normalise(new.text)
    if not text.strip():
        raise Invalid("The artifact's text is empty.")
    check_size("The artifact's text", len(text.encode()), FILE_BYTES)
    masked = mask(text)
    when = _in_utc(new.occurred_at) if new.occurred_at else None
    # The same words on another date are another source: "no news" is said on many days.
    identity = f"{masked.text}\0{when.isoformat()}" if when else masked.text
    path = f"{ARTIFACTS}{new.source}/{hashlib.sha256(identity.encode()).hexdigest()[:16]}.md"
    record = ArtifactRecord(
        source=new.source,
        occurred_at=when,
        recorded_at=now,
        recorded_by=author,
        title=_label(new.title),
        file_name=_label(new.file_name),
        source_type=new.source_type,
        url=new.url and one_line(mask(new.url).text, URL_CHARACTERS),
        write_id=write_id,
        correlation_id=correlation_id,
    )
    changes = (
        FileChange(path=path, content=masked.text.encode(), mode="keep"),
        FileChange(path=record_path(path), content=f"{record.model_dump_json()}\n".encode(), mode="keep"),
    )
    write = WikiWrite(author=author, message=f"Add an artifact from {new.source}", changes=changes)
    return ArtifactWrite(write, path, record, masked.notice)


def _label(text: str | None) -> str | None:
    return one_line(mask(normalise(text or "")).text, NAME_BYTES) or None


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise Invalid(f"The date {moment.isoformat()} is out of range.") from None
