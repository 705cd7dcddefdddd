"""Team learnings: short things worth knowing, each of a type and for a scope. They only advise."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field

from wuphf_domain.errors import Forbidden, Invalid, NotFound
from wuphf_domain.learning import guard
from wuphf_domain.learning.library import Library, LibraryCommand
from wuphf_domain.learning.list_pages import id_comment, relist
from wuphf_domain.learning.logs import AnyCase, rows_in
from wuphf_domain.learning.places import LEARNINGS
from wuphf_domain.learning.runs import Told
from wuphf_domain.learning.skills import LibraryQuestion
from wuphf_domain.learning.twins import known_subject, subject_of
from wuphf_domain.limits import QUERY_CHARACTERS
from wuphf_domain.memory.names import slugify
from wuphf_domain.memory.rows import FactId, Moment
from wuphf_domain.office.roster import is_person, named
from wuphf_domain.payloads import Value
from wuphf_domain.text import Text
from wuphf_domain.wiki.edits import Outcome
from wuphf_domain.wiki.markdown import as_plain_text

LOG, PAGE = f"{LEARNINGS}index.jsonl", f"{LEARNINGS}index.md"
# The Go program's word for the whole team.
EVERYWHERE = "repo"
_A_POINT_FADES_IN = timedelta(days=30)
_OPENING = "# Team learnings\n\nThis page only shows them. Change them with `wuphf learnings`."
_NARROW_SCOPE = re.compile(r"(agent|channel|repo|playbook|skill):\s*[@#]?(.+)")


def _scope(typed: str) -> str:
    if (scope := typed.strip().lower()) in (EVERYWHERE, "team", "global", ""):
        return EVERYWHERE
    if not (found := _NARROW_SCOPE.fullmatch(scope)):
        raise ValueError("is not team, agent:NAME, channel:NAME, repo:NAME, playbook:NAME or skill:NAME")
    return f"{found[1]}:{slugify(found[2])}"


LearningType = Annotated[
    Literal["pattern", "pitfall", "preference", "architecture", "tool", "operational"], AnyCase
]
Source = Literal[
    "user-stated", "observed", "inferred", "execution", "synthesis", "cross-agent", "cross-model"
]
Scope = Annotated[Text, Field(max_length=100), AfterValidator(_scope)]
Key = Annotated[Text, Field(min_length=1, max_length=80), AfterValidator(slugify)]
Names = Annotated[tuple[Annotated[Text, Field(max_length=512)], ...], Field(max_length=20)]


class BriefLearning(Value):
    type: LearningType
    key: Key = Field(description="A short name. It replaces an earlier one")
    insight: Told
    confidence: int = Field(default=7, ge=1, le=10)
    scope: Scope = Field(default=EVERYWHERE, description="team, or agent:, channel:, repo: or playbook:NAME")


class NewLearning(BriefLearning):
    source: Annotated[Source | None, AnyCase] = Field(
        default=None, description="Only a person's is user-stated"
    )
    playbook_slug: Text = Field(default="", max_length=64)
    execution_id: Text = Field(default="", max_length=64)
    task_id: Text = Field(default="", max_length=64)
    files: Names = ()
    entities: Names = ()


class LearningRow(Value):
    id: FactId
    type: LearningType
    key: Text
    insight: Text
    confidence: int = Field(ge=1, le=10)
    source: Annotated[Source, AnyCase]
    trusted: bool = False
    scope: Annotated[Text, AnyCase] = EVERYWHERE
    playbook_slug: Text = ""
    execution_id: Text = ""
    task_id: Text = ""
    files: tuple[Text, ...] = ()
    entities: tuple[Text, ...] = ()
    created_by: Text = ""
    created_at: Moment
    supersedes: Text = ""
    is_retracted: bool = False

    @property
    def slot(self) -> tuple[str, str, str]:
        return self.scope, self.type, slugify(self.key)

    @property
    def terms(self) -> frozenset[str]:
        return known_subject(f"{self.key} {self.insight}")

    def confidence_at(self, now: datetime) -> int:
        faded = 0 if self.trusted else max(0, (now - self.created_at) // _A_POINT_FADES_IN)
        return max(1, self.confidence - faded)


class Learning(LearningRow):
    effective_confidence: int = Field(description="As it has decayed")

    @classmethod
    def at(cls, row: LearningRow, now: datetime) -> Self:
        return cls(**dict(row), effective_confidence=row.confidence_at(now))


class Learnings(Value):
    learnings: list[Learning]


class LearningQuery(Value):
    query: Text = Field(default="", max_length=QUERY_CHARACTERS)
    scope: Scope | None = None
    type: LearningType | None = None
    limit: int = Field(default=20, ge=1, le=500)


class SearchLearnings(LibraryQuestion):
    TYPE = "wuphf.learning.search.v1"

    query: LearningQuery


def in_force(log: str) -> list[LearningRow]:
    """The last of each slot, oldest first."""
    rows = [row for _, row in rows_in(LearningRow, log)]
    superseded = {row.supersedes for row in rows}
    latest = {row.slot: row for row in rows}.values()
    return sorted(
        (row for row in latest if not row.is_retracted and row.id not in superseded),
        key=lambda row: row.created_at,
    )


def search(rows: Iterable[LearningRow], query: LearningQuery, now: datetime) -> Learnings:
    asked = subject_of(query.query)
    found = [
        row
        for row in rows
        if query.scope in (None, row.scope)
        and query.type in (None, row.type)
        and (not asked or asked & row.terms)
    ]
    found.sort(key=lambda row: (len(asked & row.terms), row.confidence_at(now), row.created_at), reverse=True)
    return Learnings(learnings=[Learning.at(row, now) for row in found[: query.limit]])


class RecordLearning(LibraryCommand):
    TYPE = "wuphf.learning.record.v1"

    id: FactId
    learning: NewLearning

    def carry_out(self, library: Library) -> Outcome:
        row, rows = self._row(), in_force(library.text(LOG))
        if not row.insight:
            raise Invalid("The insight is empty.")
        guard.check({"insight": row.insight.encode()}, "community" if row.trusted else "agent_created")
        old = next((each for each in rows if each.slot == row.slot), None)
        if not row.trusted:
            # An agent that repeats what it was told has confirmed nothing, and must not keep it from fading.
            known = {each.insight.casefold(): each for each in rows if each.scope == row.scope}
            if same := known.get(row.insight.casefold()):
                return Outcome(f"learning: {same.key} is known", {"id": same.id})
            if old and old.trusted:
                raise Forbidden(
                    f"A person stated '{old.key}', so only a person can replace it. Tell the owner."
                )
        library.append(LOG, row.model_copy(update={"supersedes": old.id if old else ""}))
        relist(library, PAGE, _OPENING, [old.id] if old else [], [_line(row)])
        return Outcome(f"learning: {row.key}", {"id": row.id})

    def _row(self) -> LearningRow:
        source = self.learning.source or "user-stated"
        if source == "user-stated" and not is_person(self.author):
            source = "observed"
        own = {"id": self.id, "source": source, "trusted": source == "user-stated"}
        return LearningRow(**dict(self.learning) | own, created_by=self.author, created_at=self.at)


class RetractLearning(LibraryCommand):
    TYPE = "wuphf.learning.retract.v1"

    id: FactId
    learning_id: str

    def carry_out(self, library: Library) -> Outcome:
        old = next((row for row in in_force(library.text(LOG)) if row.id == self.learning_id), None)
        if old is None:
            raise NotFound(f"No learning in force has the id {self.learning_id}.")
        signed = {"id": self.id, "created_by": self.author, "created_at": self.at}
        library.append(LOG, old.model_copy(update=signed | {"supersedes": old.id, "is_retracted": True}))
        relist(library, PAGE, _OPENING, [old.id], [])
        return Outcome(f"learning: retract {old.key}", {})


def _line(row: LearningRow) -> str:
    scope = "" if row.scope == EVERYWHERE else f" for {row.scope}"
    about = f"{row.key}, {row.type}{scope}, from {named(row.created_by)}, {row.created_at:%Y-%m-%d}"
    return f"- {as_plain_text(row.insight)} ({about}) {id_comment(row.id)}"
