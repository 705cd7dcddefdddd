"""Measuring search on questions whose evidence is known. docs/search.md has the format of a set."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import mean
from typing import Literal, NamedTuple, Self

from pydantic import AliasChoices, Field, model_validator

from wuphf_domain.memory.rows import Moment
from wuphf_domain.payloads import Value
from wuphf_domain.text import Text, composed
from wuphf_domain.wiki.artifacts import SourceName
from wuphf_domain.wiki.paths import ARTIFACTS
from wuphf_domain.wiki.search import Hit, HitType, QueryText, SearchQuery, Signal


class SetDocument(Value):
    id: Text = Field(min_length=1)
    text: Text
    scope: SourceName = "set"
    occurred_at: Moment | None = None


class SetQuestion(Value):
    text: QueryText
    gold: list[Text] = Field(min_length=1)
    scope: SourceName | None = None
    kind: str | int | None = Field(default=None, validation_alias=AliasChoices("class", "category"))


class RecallSet(Value):
    unit: Literal["line", "page", "fact"] = "page"
    k: int = Field(default=10, ge=1, le=100)
    documents: tuple[SetDocument, ...] = ()
    queries: list[SetQuestion] = Field(min_length=1)

    @model_validator(mode="after")
    def _names_lines_as_lines(self) -> Self:
        for number, question in enumerate(self.queries if self.unit == "line" else (), start=1):
            if not all(gold.rpartition("#")[2].isdigit() for gold in question.gold):
                raise ValueError(
                    f"the unit is line, so the gold of question {number} must be like notes.md#3"
                )
        return self

    def search(self, question: SetQuestion, without: Iterable[Signal]) -> SearchQuery:
        types: dict[str, list[HitType]] = {
            "line": ["artifact"] if self.documents else ["artifact", "page", "notebook"],
            "page": ["page"] if self.documents else ["artifact", "page", "notebook"],
            "fact": ["fact"],
        }
        return SearchQuery(
            q=question.text,
            k=self.k,
            type=types[self.unit],
            under=f"{ARTIFACTS}{question.scope}/"
            if question.scope and "artifact" in types[self.unit]
            else "",
            group="page" if self.unit == "page" else None,
            without=list(without),
        )

    def missed(self, question: SetQuestion, hits: Sequence[Hit], ids: Mapping[str, str]) -> list[str]:
        """`ids` are those of the set's documents, by path. A hit that spans lines uses a place for each."""
        units = dict.fromkeys(unit for hit in hits for unit in self._units(hit, ids.get(hit.path, hit.path)))
        first = set(map(composed, list(units)[: self.k]))
        return [gold for gold in dict.fromkeys(question.gold) if composed(gold) not in first]

    def _units(self, hit: Hit, name: str) -> list[str]:
        if self.unit == "line":
            return [f"{name}#{line}" for line in range(hit.line, hit.end_line + 1)]
        return [hit.fact_id or name]


class Outcome(NamedTuple):
    question: SetQuestion
    missed: list[str]
    missed_by_bm25: list[str]
    seconds: float


class Score(Value):
    questions: int
    recall: float
    bm25_recall: float


class Miss(Value):
    question: str
    missed: list[str]


class Report(Score):
    unit: str
    k: int
    p95_ms: int
    classes: dict[str, Score]
    misses: list[Miss]


def report(labelled: RecallSet, outcomes: Sequence[Outcome]) -> Report:
    by_class = defaultdict(list)
    for each in outcomes:
        by_class["(none)" if each.question.kind is None else str(each.question.kind)].append(each)
    seconds = sorted(each.seconds for each in outcomes)
    return Report(
        **dict(_score(outcomes)),
        unit=labelled.unit,
        k=labelled.k,
        p95_ms=round(seconds[int(len(seconds) * 0.95)] * 1000),
        classes={name: _score(by_class[name]) for name in sorted(by_class) if by_class.keys() != {"(none)"}},
        misses=[Miss(question=each.question.text, missed=each.missed) for each in outcomes if each.missed],
    )


def _score(outcomes: Sequence[Outcome]) -> Score:
    def recall(question: SetQuestion, missed: Sequence[str]) -> float:
        return 1 - len(missed) / len(set(question.gold))

    return Score(
        questions=len(outcomes),
        recall=mean(recall(each.question, each.missed) for each in outcomes),
        bm25_recall=mean(recall(each.question, each.missed_by_bm25) for each in outcomes),
    )
