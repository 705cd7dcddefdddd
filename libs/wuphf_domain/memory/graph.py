"""How pages and entities are seen from one another."""

from typing import Literal, Self

from pydantic import Field

from wuphf_domain.payloads import Value

Direction = Literal["out", "in", "both"]


class Backlink(Value):
    path: str
    title: str
    line: int


class Edge(Value):
    from_kind: str
    from_slug: str
    to_kind: str
    to_slug: str
    predicate: str | None = Field(description="Null for a link")
    first_seen_fact_id: str | None = Field(description="Null for a link that stands in the entity's page")

    @classmethod
    def between(cls, start: str, end: str, predicate: str | None, fact_id: str | None) -> Self:
        (from_kind, from_slug), (to_kind, to_slug) = start.split("/"), end.split("/")
        return cls(
            from_kind=from_kind,
            from_slug=from_slug,
            to_kind=to_kind,
            to_slug=to_slug,
            predicate=predicate,
            first_seen_fact_id=fact_id,
        )


class BriefSummary(Value):
    kind: str
    slug: str
    title: str
    path: str | None
    fact_count: int
    pending_delta: int = Field(description="Facts that came after the last brief")
    last_synthesized_ts: str | None
    last_synthesized_sha: str | None
