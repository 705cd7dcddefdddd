"""What a turn is offered: the names of the skills that fit, and the advice that bears on its work."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence, Set
from datetime import datetime

from wuphf_domain.learning.learnings import EVERYWHERE, LearningRow
from wuphf_domain.learning.skills import LibraryQuestion, Skill
from wuphf_domain.learning.twins import known_subject, subject_of
from wuphf_domain.office.roster import named
from wuphf_domain.payloads import Value
from wuphf_domain.text import one_line

SUBJECT_CHARACTERS = 1_000
_MOST_SKILLS, _MOST_ADVICE = 5, 6
_ADVICE_CHARACTERS = 400
# Below this, a learning has faded: it is still found, but no longer offered.
_LEAST_CONFIDENCE = 3
# One shared term is enough where a text has no more than this many.
_FEW_TERMS = 4


class AskGuidance(LibraryQuestion):
    TYPE = "wuphf.learning.ask-guidance.v1"

    words: str
    scopes: tuple[str, ...]


class Advice(Value):
    # As a person would look it up.
    source: str
    by: str
    text: str


class Guidance(Value):
    skills: tuple[str, ...] = ()
    failing: tuple[str, ...] = ()
    advice: tuple[Advice, ...] = ()

    def sources(self, advice_given: int) -> tuple[str, ...]:
        advice = (each.source for each in self.advice[:advice_given])
        return tuple(dict.fromkeys([*(f"skill {name}" for name in self.skills), *advice]))


def guidance(
    question: AskGuidance, skills: Sequence[Skill], learnings: Sequence[LearningRow], now: datetime
) -> Guidance:
    asked = subject_of(question.words[:SUBJECT_CHARACTERS])
    offered = fitting(asked, skills)
    scopes = {
        *question.scopes,
        *(f"{kind}:{each.name}" for each in offered[:1] for kind in ("skill", "playbook")),
    }
    lessons = (
        Advice(source=f"lessons of {skill.name}", by=f"runs of {skill.name}", text=lesson.text)
        for skill in offered[:1]
        for lesson in skill.lessons[:2]
    )
    return Guidance(
        skills=tuple(skill.name for skill in offered),
        failing=tuple(skill.name for skill in offered if skill.is_failing),
        advice=(*lessons, *_relevant(asked, scopes, learnings, now))[:_MOST_ADVICE],
    )


def fitting(asked: Set[str], skills: Sequence[Skill]) -> list[Skill]:
    """The best first. A term counts double in a name, and the less the more skills share it."""
    active = [
        (each, asked & known_subject(f"{each.name} {each.description}"))
        for each in skills
        if each.status == "active"
    ]
    bearers = Counter(term for _, shared in active for term in shared)
    scored = [
        (sum((1 + (term in known_subject(skill.name))) / bearers[term] ** 0.5 for term in shared), skill)
        for skill, shared in active
        if shared & known_subject(skill.name) or _is_enough(shared, asked)
    ]
    scored.sort(key=lambda each: -each[0])
    return [skill for score, skill in scored[:_MOST_SKILLS] if 2 * score > scored[0][0]]


def _relevant(
    asked: Set[str], scopes: Collection[str], learnings: Sequence[LearningRow], now: datetime
) -> Iterator[Advice]:
    """One for this very agent, place or skill needs no word in common."""
    found = [
        row
        for row in learnings
        if (_bears_on(row, asked) if row.scope == EVERYWHERE else row.scope in scopes)
        and (row.trusted or row.confidence_at(now) >= _LEAST_CONFIDENCE)
    ]
    found.sort(key=lambda row: (1 + len(asked & row.terms)) * (10 if row.trusted else row.confidence_at(now)))
    for row in found[::-1][:_MOST_ADVICE]:
        by = "the owner" if row.trusted else named(row.created_by)
        yield Advice(source=f"learning {row.id}", by=by, text=one_line(row.insight, _ADVICE_CHARACTERS))


def _bears_on(row: LearningRow, asked: Set[str]) -> bool:
    shared = asked & row.terms
    return bool(shared) and (_is_enough(shared, asked) or not shared.isdisjoint(known_subject(row.key)))


def _is_enough(shared: Set[str], asked: Set[str]) -> bool:
    return len(shared) >= (1 if len(asked) <= _FEW_TERMS else 2)
