"""What can be asked of search, and what comes back."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, Field

from wuphf_domain.limits import PATH_BYTES, QUERY_CHARACTERS
from wuphf_domain.memory.rows import Moment
from wuphf_domain.payloads import Value
from wuphf_domain.text import Text, composed
from wuphf_domain.wiki.paths import DocumentKind

HitType = Literal[DocumentKind, "fact", "message"]
# Only a page's present text is indexed.
UNDATED: tuple[HitType, ...] = ("page", "notebook")
# Not messages: they would show an agent, or a channel, the DMs of others.
KNOWLEDGE: tuple[HitType, ...] = ("page", "artifact", "notebook", "fact")
Signal = Literal[
    "meaning",
    "neighbours",
    "document",
    "speaker",
    "date",
    "length",
    "questions",
    "names",
    "links",
    "triplets",
    "repeats",
    "age",
    "exact",
]


def _query(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty")
    if len(text := composed(text)) > QUERY_CHARACTERS:
        raise ValueError(f"is {len(text):,} characters long; the limit is {QUERY_CHARACTERS}")
    return text


QueryText = Annotated[
    Text,
    AfterValidator(_query),
    Field(description=f"Words or a question, up to {QUERY_CHARACTERS} characters"),
]
Under = Annotated[Text, Field(max_length=PATH_BYTES, description="Only paths that start with this")]


class When(Value):
    """Which facts count. By default, those that are true now."""

    as_of: Moment | None = Field(default=None, description="What held on this date")
    known_at: Moment | None = Field(default=None, description="What was believed on this date")
    history: bool = Field(default=False, description="Retired and upcoming facts too")

    @property
    def past(self) -> datetime | None:
        return self.as_of or self.known_at

    @property
    def notices(self) -> list[str]:
        return ["Pages and notebooks are left out: they say what holds today."] if self.past else []

    def asking(self, words: str, *, k: int, under: str = "") -> "SearchQuery":
        """A search of the wiki at this time, with the explanations by which its hits can be weighed."""
        dated = [each for each in KNOWLEDGE if not (self.past and each in UNDATED)]
        when = self.model_dump(include=set(When.model_fields))
        return SearchQuery(q=words, k=k, type=dated, under=under, explain=True, **when)


class SearchQuery(When):
    model_config = ConfigDict(extra="forbid")

    q: QueryText
    k: int = Field(default=10, ge=1, le=100, description="How many hits")
    type: list[HitType] = Field(default=[], description="Only these types; may be repeated")
    under: Under = ""
    not_under: Text = Field(default="", max_length=PATH_BYTES, description="No paths that start with this")
    group: Literal["page"] | None = Field(default=None, description="`page`: only the best hit of each file")
    explain: bool = Field(default=False, description="Say why each hit ranks where it does")
    without: list[Signal] = Field(default=[], description="Signals to leave out; without all, it is BM25")


class Explanation(Value):
    parts: dict[str, float] = Field(description="What each signal adds to the score")
    similarity: float | None = Field(
        description="In meaning: about 0 for an unrelated text, 1 for the same. Null without vectors"
    )
    via: str | None = Field(description="The path:line of the passage that led here")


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
    date: datetime | None = Field(
        default=None, description="An artifact's or a message's own; when a fact was last confirmed"
    )
    valid_from: datetime | None = None
    valid_until: datetime | None = None
    before: str | None = Field(default=None, description="The text just before it")
    after: str | None = Field(default=None, description="The text just after it")
    explain: Explanation | None = None

    @property
    def since(self) -> datetime | None:
        return self.valid_from or self.date


class Found(Value):
    hits: list[Hit]
    notices: list[str] = Field(default=[], description="What this search had to do without, if anything")


class Document(Value):
    """A file in the catalog."""

    path: str
    type: DocumentKind
    title: str
    version: str
    occurred_at: datetime | None = None
