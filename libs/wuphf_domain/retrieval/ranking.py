"""Which passage comes first. A score is the sum of its signals, so each can be shown and left out.

The unit is the best keyword match among the candidates. docs/search.md says what each signal adds.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from wuphf_domain.memory.facts import decayed
from wuphf_domain.retrieval.entries import Entry
from wuphf_domain.retrieval.mentions import longest
from wuphf_domain.retrieval.question import Question
from wuphf_domain.wiki.passages import is_heading
from wuphf_domain.wiki.words import words_of

_MEANING = 0.85
_SPEAKER = 0.42
_DATE = 0.9
_SHORTNESS = 0.11
_ASKS_BACK = 0.1
_DOCUMENT = 0.25
_NAMED_PAGE, _IN_NAMED_PAGE = 1.0, 0.2
_NAMES_IT = 0.3
_TRIPLET_END, _TRIPLET_JOIN = 0.3, 0.8
_REPEAT = 0.45
_AGE = 0.2
# More than all the others together.
_EXACT = 10.0

_FULL_BYTES = 400
_BEST_OF_DOCUMENT = 3
# With no word in common, a passage must be this near in meaning to be a hit.
NEAR_IN_MEANING = 0.3


@dataclass
class Candidate:
    entry: Entry
    bm25: float = 0.0
    similarity: float | None = None
    # It mentions a page that the question names.
    names_named: bool = False
    parts: dict[str, float] = field(default_factory=dict)
    via: Entry | None = None

    @property
    def match(self) -> float:
        """By its own words and meaning."""
        return self.parts["keywords"] + self.parts["meaning"]

    @property
    def score(self) -> float:
        return sum(self.parts.values())


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Ties fall the same way after a rebuild."""
    return sorted(
        candidates, key=lambda each: (-each.score, each.entry.path, each.entry.position, each.entry.line)
    )


class Ranking:
    """Scores candidates for one question. `named` are the paths of the pages that it names."""

    def __init__(self, question: Question, named: frozenset[str], found: Sequence[Candidate]) -> None:
        self.question, self.named = question, named
        self._best_bm25 = max((each.bm25 for each in found), default=0) or 1
        known = sorted(each.similarity for each in found if each.similarity is not None)
        # A passage that still waits for its vector is taken to be as near as most.
        self._usual_similarity = known[len(known) // 2] if known else 0
        self._exact = [f" {' '.join(words_of(part))} " for part in question.exact]
        ends = {end for each in found for end in (each.entry.subject, each.entry.object)}
        self.named_ends = longest(ends & question.spans) if question.uses("triplets") else set()

    def rank(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        for each in candidates:
            each.parts = self._own_parts(each)
        passages = [each for each in candidates if each.entry.type != "fact"]
        if self.question.uses("document") and not self.question.query.group:
            _borrow_from_documents(passages)
        self._favour_named_pages(passages)
        facts = [each for each in candidates if each.entry.type == "fact"]
        self._favour_joins(facts)
        if self.question.uses("repeats"):
            _demote_repeats(facts)
        for each in candidates if self._exact else ():
            each.parts["exact"] = self._exactness(each.entry)
        return best_first(candidates)

    def _own_parts(self, candidate: Candidate) -> dict[str, float]:
        question, entry = self.question, candidate.entry
        similarity = self._usual_similarity if candidate.similarity is None else candidate.similarity
        parts = {"keywords": candidate.bm25 / self._best_bm25, "meaning": _MEANING * similarity}
        if (
            entry.speaker
            and question.uses("speaker")
            and not question.words.isdisjoint(entry.speaker.split("-"))
        ):
            parts["speaker"] = _SPEAKER
        if question.periods and (date := entry.valid_from if entry.type == "fact" else entry.date):
            parts["date"] = _DATE * max(period.nearness(date) for period in question.periods)
        if candidate.names_named and entry.type != "fact":
            parts["names"] = _NAMES_IT
        if entry.fact_type and entry.date:
            parts["triplets"] = _TRIPLET_END * bool(self.named_ends & {entry.subject, entry.object})
            if question.uses("age"):
                moment = question.query.past or question.now
                parts["age"] = _AGE * (decayed(1, entry.fact_type, entry.date, moment) - 1)
        elif question.uses("length") and not (question.is_one_term or question.query.group):
            parts["length"] = _SHORTNESS * math.log(min(1, (len(entry.text.encode()) + 1) / _FULL_BYTES))
        if entry.text.endswith(("?", "？", "؟")) and question.uses("questions"):
            parts["questions"] = -_ASKS_BACK
        return parts

    def _favour_named_pages(self, passages: Sequence[Candidate]) -> None:
        """Only a page's best passage stands for it, or a long page would leave room for nothing else."""
        has_its_best = set()
        for each in best_first(each for each in passages if each.entry.path in self.named):
            entry = each.entry
            # A heading answers only a question that asks for nothing but the page.
            is_worthy = not is_heading(entry.text) or self.question.words <= set(words_of(entry.title))
            stands_for_page = self.question.query.group or (is_worthy and entry.path not in has_its_best)
            each.parts["names"] = _NAMED_PAGE if stands_for_page else _IN_NAMED_PAGE
            if is_worthy:
                has_its_best.add(entry.path)

    def _favour_joins(self, facts: Sequence[Candidate]) -> None:
        """ "Who at Acme runs Apollo?" is answered by two facts about one person."""
        about_named = [each for each in facts if each.entry.object in self.named_ends]
        best: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for each in about_named:
            by_object = best[each.entry.title]
            by_object[each.entry.object] = max(by_object[each.entry.object], each.match)
        for each in about_named:
            others = (match for end, match in best[each.entry.title].items() if end != each.entry.object)
            each.parts["triplets"] += _TRIPLET_JOIN * max(others, default=0)

    def _exactness(self, entry: Entry) -> float:
        text = f" {' '.join(words_of(f'{entry.name} {entry.text}'))} "
        return _EXACT * sum(part in text for part in self._exact)


def _borrow_from_documents(passages: Sequence[Candidate]) -> None:
    documents = defaultdict(list)
    for each in passages:
        documents[each.entry.path].append(each)
    for same in documents.values():
        best = sorted(each.match for each in same)[-_BEST_OF_DOCUMENT:]
        for each in same:
            each.parts["document"] = _DOCUMENT * sum(best) / len(best)


def _demote_repeats(facts: Sequence[Candidate]) -> None:
    """Of the facts that make one claim in different words, the newest speaks for the rest."""
    claims = defaultdict(list)
    for each in facts:
        if (entry := each.entry).predicate:
            claims[entry.title, entry.predicate, entry.object, entry.valid_until].append(each)
    for same in claims.values():
        same.sort(key=lambda each: (each.entry.valid_from, each.entry.line), reverse=True)
        for newer, each in enumerate(same[1:], start=1):
            each.parts["repeats"] = -_REPEAT * (1 - 0.5**newer)
