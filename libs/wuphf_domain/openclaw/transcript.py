"""A session's transcript, as the gateway shows it. It, and no event, is the record of what was said."""

import json
from collections.abc import Sequence
from itertools import groupby
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from wuphf_domain.text import mend

_ATTACHMENTS = ("image", "audio", "video", "file", "attachment")


class Wire(BaseModel):
    """What the gateway sends. It adds fields with each release, and writes null for some that it lacks."""

    model_config = ConfigDict(frozen=True, alias_generator=to_camel, validate_by_name=True)

    @classmethod
    def read(cls, text: str | bytes) -> Self:
        """Not with pydantic's parser, which refuses half of a pair of surrogates."""
        return cls.model_validate(json.loads(text))

    @model_validator(mode="before")
    @classmethod
    def _tidied(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: mend(v) if isinstance(v, str) else v for key, v in given.items() if v is not None}


class Block(Wire):
    type: str = ""
    text: str = ""

    @property
    def shown(self) -> str:
        if self.type in _ATTACHMENTS:
            return f"({self.type}: open it in OpenClaw)"
        return self.text if self.type == "text" else ""


class Record(Wire):
    id: str = ""
    run_id: str = ""
    record_timestamp_ms: float = 0
    truncated: bool = False


class Provenance(Wire):
    source_tool: str = ""


class Row(Wire):
    role: str = ""
    content: str | tuple[Block, ...] = ""
    stop_reason: str = ""
    timestamp: float = 0
    idempotency_key: str = ""
    provenance: Provenance = Provenance()
    record: Record = Field(default=Record(), alias="__openclaw")

    @property
    def at(self) -> float:
        return self.record.record_timestamp_ms or self.timestamp

    @property
    def blocks(self) -> tuple[Block, ...]:
        return (Block(type="text", text=self.content),) if isinstance(self.content, str) else self.content

    @property
    def text(self) -> str:
        return "\n\n".join(shown for block in self.blocks if (shown := block.shown.strip()))


class Activity(Wire):
    has_active_run: bool = False
    status: str = ""


class Page(Wire):
    """Its rows are oldest first. The next page holds those before them."""

    messages: tuple[Row, ...]
    has_more: bool = False
    next_offset: int = 0
    session_info: Activity = Activity()

    @property
    def rows(self) -> list[Row]:
        """One record can be shown as several rows. Those with no record are the gateway's own dividers."""
        kept = (row for row in self.messages if row.record.id)
        return [_joined(list(same)) for _, same in groupby(kept, lambda row: (row.record.id, row.role))]


class Mark(Wire):
    """The last row that has been dealt with. Its time serves once a reset has taken the row away."""

    id: str = ""
    at: float = 0

    @classmethod
    def of(cls, row: Row) -> Self:
        return cls(id=row.record.id, at=row.at)

    def is_reached_by(self, rows: Sequence[Row]) -> bool:
        return any(row.record.id == self.id or 0 < row.at < self.at for row in rows)

    def after(self, rows: Sequence[Row]) -> Sequence[Row]:
        known = [number for number, row in enumerate(rows) if row.record.id == self.id]
        return rows[known[-1] + 1 :] if known else [row for row in rows if row.at >= self.at]


def before(older: Sequence[Row], newer: Sequence[Row]) -> list[Row]:
    """Pages count from the end, so they overlap if the session speaks between two of them."""
    seen = {row.record.id for row in newer}
    return [*(row for row in older if row.record.id not in seen), *newer]


def _joined(rows: Sequence[Row]) -> Row:
    record = max((row.record for row in rows), key=lambda each: each.truncated)
    return rows[-1].model_copy(update={"content": sum((row.blocks for row in rows), ()), "record": record})
