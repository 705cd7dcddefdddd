"""Handing the office a source."""

import asyncio

from pydantic import Field, field_validator

from wuphf_broker.mcp.tool import Call, Result, Tool
from wuphf_broker.sources import keep
from wuphf_domain.dates import read_date
from wuphf_domain.text import Text
from wuphf_domain.wiki.artifacts import SOURCE_PATTERN, Source, normalise
from wuphf_sources.dating import own_date


class WikiIngest(Tool):
    """Keep a source, such as notes or a mail, word for word. Facts are extracted from it. Send its text."""

    NAME = "wiki_ingest"

    text: Text
    source: str = Field(default="notes", pattern=SOURCE_PATTERN, max_length=64)
    title: Text | None = Field(default=None, max_length=1_000)
    date: str | None = Field(default=None, description="When it was written, as 2025-03-04")

    @field_validator("date")
    @classmethod
    def _in_iso_form(cls, date: str | None) -> str | None:
        return read_date(date).isoformat() if date else None

    async def run(self, call: Call) -> Result:
        date = read_date(self.date) if self.date else None
        source = Source(
            source=self.source,
            text=self.text,
            occurred_at=date or await asyncio.to_thread(own_date, "", normalise(self.text)),
            title=self.title,
            # Never chat: a line that an agent hands over must not count as said by the person.
            source_type="document",
        )
        kept = await keep(call.parts.wiki, call.origin, self.effect_id(call), source)
        outcome = f"Kept as {kept.path}." if kept.is_new else f"The wiki already has it, as {kept.path}."
        return Result(f"{outcome} {kept.masked or ''}".strip(), f"ingested {kept.path}", kept.path)


TOOLS: tuple[type[Tool], ...] = (WikiIngest,)
