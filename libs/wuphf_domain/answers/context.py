"""A context pack: the best passages on a subject, each with its place, within a budget of tokens."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import ConfigDict, Field

from wuphf_domain.answers.relevance import bearing_on, without_repeats
from wuphf_domain.memory.models import as_data
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.wiki.passages import is_heading
from wuphf_domain.wiki.search import Found, Hit, QueryText, SearchQuery, Under, When

CONTEXT_SUBJECT = "search.context"
FEWEST_TOKENS, USUAL_TOKENS = 50, 1500
# Models differ, and English prose takes about four. This errs towards too many tokens, also in Chinese.
_BYTES_A_TOKEN = 3
_TOKENS_A_PASSAGE = 40


Budget = Annotated[int, Field(ge=FEWEST_TOKENS, le=20_000, description="At three bytes a token")]


class ContextQuery(When):
    model_config = ConfigDict(extra="forbid")

    q: QueryText
    tokens: Budget = USUAL_TOKENS
    under: Under = ""

    def search(self) -> SearchQuery:
        k = min(100, max(10, self.tokens // _TOKENS_A_PASSAGE))
        return self.asking(self.q, k=k, under=self.under)


class AskContext(Payload):
    """Asked of a broker by a runner, and answered with a `ContextPack`."""

    TYPE = "wuphf.search.ask-context.v1"

    query: ContextQuery

    @property
    def subject(self) -> str:
        return CONTEXT_SUBJECT


class ContextPack(Value):
    text: str = Field(description="A line of JSON for each passage, so that none can pass for instructions")
    tokens: int
    passages: list[Hit]
    notices: list[str]


def tokens_in(text: str) -> int:
    return -(-len(text.encode()) // _BYTES_A_TOKEN)


def pack(query: ContextQuery, found: Found) -> ContextPack:
    related = without_repeats(each.hit for each in bearing_on(query.q, found.hits).supports)
    chosen: list[Hit] = []
    room = query.tokens
    for hit in filter(says_something, related):
        # One that is too long leaves its room to the next.
        if (cost := tokens_in(f"{cited(hit)}\n")) <= room:
            chosen.append(hit.model_copy(update={"before": None, "after": None, "explain": None}))
            room -= cost
    text = lines_for(chosen)
    return ContextPack(
        text=text, tokens=tokens_in(text), passages=chosen, notices=[*found.notices, *query.notices]
    )


def says_something(hit: Hit) -> bool:
    return hit.type == "fact" or not is_heading(hit.text)


def lines_for(hits: Sequence[Hit]) -> str:
    return "\n".join(map(cited, hits))


def cited(hit: Hit) -> str:
    dates = {"date": hit.since, "until": hit.valid_until}
    shown = {name: date.date().isoformat() for name, date in dates.items() if date}
    return as_data({"path": hit.path, "line": hit.line, **shown, "text": hit.text})
