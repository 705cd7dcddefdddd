"""The rows of a fact log. A row is never changed: whatever happens to a fact later is another row."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args

from pydantic import BeforeValidator, Field, StringConstraints, ValidationError, model_validator
from pydantic_core import from_json

from wuphf_domain.dates import read_date
from wuphf_domain.errors import invalid
from wuphf_domain.memory.names import Ref
from wuphf_domain.payloads import Value
from wuphf_domain.text import Text, lines_of

FACT_BYTES = 4_000

FactType = Literal["status", "observation", "relationship", "background"]
Standing = Literal["person", "agent", "document"]
FactId = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,64}$")]

_UNSET_TIME = "0001-01-01T00:00:00Z"


def in_utc(value: object) -> datetime:
    moment = value if isinstance(value, datetime) else read_date(value)
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("is out of range") from None


def _known_type(value: object) -> object:
    spelt = str(value).strip().lower()
    return spelt if spelt in get_args(FactType) else "observation"


Moment = Annotated[datetime, BeforeValidator(in_utc)]
LenientType = Annotated[FactType, BeforeValidator(_known_type)]


class Triplet(Value):
    subject: Text
    predicate: Text
    # An entity, as in `company:acme`, or a plain value.
    object: Text


class FactRow(Value):
    id: FactId
    kind: Text | None = None
    entity_slug: Text | None = None
    type: LenientType = "observation"
    text: Text = Field(min_length=1)
    triplet: Triplet | None = None
    # The triplet has stopped holding, as in "Ana left Acme".
    negated: bool = False
    confidence: float = Field(default=1, ge=0, le=1)
    valid_from: Moment
    # The date of the source, where that is not `valid_from`.
    observed_at: Moment | None = None
    # Its source has no date, so `valid_from` is only when that came in.
    undated: bool = False
    # Absent from the rows of the Go program.
    stated_by: Annotated[Standing, BeforeValidator(lambda spelt: str(spelt).lower())] | None = None
    source_type: Text | None = None
    source_path: Text | None = None
    source_line: int | None = Field(default=None, ge=1, lt=2**31)
    sentence_offset: int | None = None
    artifact_excerpt: Text | None = None
    # The agent that handed the source in. It may only have copied the wiki, so it confirms nothing.
    relayed_by: Text | None = None
    created_at: Moment
    created_by: Text = ""
    # The Go program rewrote these in place. They are read, and never written.
    valid_until: Moment | None = None
    supersedes: tuple[FactId, ...] = ()
    contradicts_with: tuple[FactId, ...] = ()
    reinforced_at: Moment | None = None
    recorded_by: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _with_both_dates(cls, row: dict[str, Any]) -> dict[str, Any]:
        if "valid_from" not in row and "created_at" not in row:
            raise ValueError("a fact needs valid_from or created_at")
        return {"valid_from": row.get("created_at"), "created_at": row.get("valid_from")} | row

    @property
    def standing(self) -> Standing:
        if self.stated_by or self.recorded_by is None:
            return self.stated_by or "document"
        return "person" if self.recorded_by.partition(":")[0] in ("you", "human") else "agent"


class ChangeRow(Value):
    """`dispute` opens a contradiction between two facts, and `settle` says that there is none."""

    op: Literal["retire", "restore", "dispute", "settle"]
    fact_id: FactId
    # The fact that supersedes it, or that it is disputed with.
    other_id: FactId | None = None
    valid_until: Moment | None = None
    reason: Text = ""
    created_at: Moment
    created_by: Text = ""

    @model_validator(mode="after")
    def _names_both_sides(self) -> Self:
        if self.op in ("dispute", "settle") and self.other_id is None:
            raise ValueError(f"a {self.op} needs other_id")
        return self


Row = FactRow | ChangeRow


class BadRow(NamedTuple):
    cause: str


def read_rows(text: str) -> Iterator[tuple[int, Row | BadRow]]:
    """Each with its line. A row that cannot be read holds up no other."""
    return ((number, _row(line)) for number, line in filled_lines(text))


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines_of(text), start=1):
        # Joining files that each start with a byte-order mark leaves marks in the middle.
        if line := line.strip().lstrip("\ufeff"):
            yield number, line


def fields_in(line: str) -> dict[str, Any] | BadRow:
    """Those that are set, in lower case."""
    try:
        fields = from_json(line)
    except ValueError as error:
        return BadRow(f"It is not JSON: {str(error).replace(' line 1', '')}.")
    if not isinstance(fields, dict):
        return BadRow("It is not a JSON object.")
    return {name.lower(): value for name, value in fields.items() if value not in (None, "", _UNSET_TIME)}


def _row(line: str) -> Row | BadRow:
    if isinstance(given := fields_in(line), BadRow):
        return given
    if isinstance(triplet := given.get("triplet"), dict):
        given["triplet"] = {
            name.lower(): str(part) if isinstance(part, int | float) else part
            for name, part in triplet.items()
        }
    if given.get("confidence") == 0:
        del given["confidence"]
    try:
        return ChangeRow.model_validate(given) if "op" in given else FactRow.model_validate(given)
    except ValidationError as error:
        return BadRow(invalid(error.errors()).message)


def as_line(row: Value) -> str:
    return row.model_dump_json(exclude_defaults=True)


def recorded_id(ref: Ref, text: str, recorded_by: str, *more: str) -> str:
    return _digest("\0".join((*ref, text.strip(), recorded_by, *more)))


def extracted_id(artifact_sha: str, offset: int, triplet: Triplet, *more: str) -> str:
    """The Go program's formula keeps only ASCII letters and digits, so other text gets an exact one."""
    parts = [
        unicodedata.normalize("NFC", part).strip().lower()
        for part in (triplet.subject, triplet.predicate, triplet.object)
    ]
    if more or not all(map(str.isascii, parts)):
        return _digest("\0".join((artifact_sha, str(offset), *parts, *more)))
    return _digest("/".join((artifact_sha, str(offset), *map(_dashed, parts))))


def _dashed(part: str) -> str:
    return re.sub("[^a-z0-9]+", "-", part).strip("-")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
