"""What can be asked of search, and what comes back."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from wuphf_domain.limits import PATH_BYTES, QUERY_CHARACTERS
from wuphf_domain.payloads import Value
from wuphf_domain.text import Text
from wuphf_domain.wiki.paths import DocumentKind

HitType = Literal[DocumentKind, "fact", "message"]


class SearchQuery(Value):
    q: Text = Field(
        min_length=1, max_length=QUERY_CHARACTERS, description="Plain words; nothing is an operator"
    )
    k: int = Field(default=10, ge=1, le=100, description="How many hits")
    type: list[HitType] = Field(default=[], description="Only these types; may be repeated")
    under: Text = Field(default="", max_length=PATH_BYTES, description="Only paths that start with this")
    group: Literal["page"] | None = Field(default=None, description="`page`: only the best hit of each file")
    history: bool = Field(default=False, description="Retired facts too")


class Hit(Value):
    type: HitType
    # A message's path is channels/{channel}/{id}.
    path: str
    title: str
    line: int
    end_line: int
    text: str
    score: float
    channel: str | None = None
    message_id: int | None = None
    fact_id: str | None = None
    valid_until: datetime | None = None


class Document(Value):
    """A file in the catalog."""

    path: str
    type: DocumentKind
    title: str
    version: str
    occurred_at: datetime | None = None
