"""Artifacts: sources, kept as they came, under a name that follows from what they are."""

import hashlib
from datetime import UTC, datetime

from pydantic import ValidationError

from wuphf_domain.errors import Invalid
from wuphf_domain.payloads import Value
from wuphf_domain.wiki.paths import ARTIFACTS
from wuphf_domain.wiki.writes import FileChange, WikiWrite

SOURCE_PATTERN = r"^[a-z][a-z0-9_-]*$"
_RECORD_SUFFIX = ".meta.json"


class ArtifactRecord(Value):
    """The file beside an artifact. The dates live in git so that a clone has them."""

    source: str
    occurred_at: datetime | None
    recorded_at: datetime
    recorded_by: str


def record_path(artifact_path: str) -> str:
    return artifact_path.removesuffix(".md") + _RECORD_SUFFIX


def artifact_of(path: str) -> str | None:
    """The artifact that a file is the record of, if it is one."""
    is_record = path.startswith(ARTIFACTS) and path.endswith(_RECORD_SUFFIX)
    return path.removesuffix(_RECORD_SUFFIX) + ".md" if is_record else None


def date_in(record: str) -> datetime | None:
    try:
        parsed = ArtifactRecord.model_validate_json(record)
    except ValidationError:
        return None
    return parsed.occurred_at or parsed.recorded_at


def store_artifact(
    source: str, text: str, occurred_at: datetime | None, author: str, now: datetime
) -> WikiWrite:
    if not text.strip():
        raise Invalid("The artifact's text is empty.")
    when = _in_utc(occurred_at) if occurred_at else None
    # The same words on another date are another source: "no news" is said on many days.
    identity = f"{text}\0{when.isoformat()}" if when else text
    path = f"{ARTIFACTS}{source}/{hashlib.sha256(identity.encode()).hexdigest()[:16]}.md"
    record = ArtifactRecord(source=source, occurred_at=when, recorded_at=now, recorded_by=author)
    return WikiWrite(
        author=author,
        message=f"Add an artifact from {source}",
        changes=(
            FileChange(path=path, content=text.encode(), mode="keep"),
            FileChange(path=record_path(path), content=f"{record.model_dump_json()}\n".encode(), mode="keep"),
        ),
    )


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise Invalid(f"The date {moment.isoformat()} is out of range.") from None
