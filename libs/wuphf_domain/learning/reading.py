"""Answering questions about the library. A turn waits for one, so what has not changed is not read again."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta

from wuphf_domain.errors import Invalid, Refusal
from wuphf_domain.learning import insights, learnings, skills
from wuphf_domain.learning.guidance import AskGuidance, guidance
from wuphf_domain.learning.insights import Audit, Insights, ReadInsights
from wuphf_domain.learning.learnings import LearningRow, SearchLearnings
from wuphf_domain.learning.library import Library, LibraryView
from wuphf_domain.learning.runs import Run, runs_of
from wuphf_domain.learning.skills import (
    LibraryQuestion,
    ListSkills,
    LoadSkill,
    ReadRuns,
    ReadSkill,
    Runs,
    Skill,
    Skills,
)
from wuphf_domain.memory.names import Ref
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.payloads import Value

_LATEST_FAILURES = 500
# A fact can also end by its date alone.
_AUDIT_HOLDS = timedelta(hours=1)


class Reader:
    def __init__(self) -> None:
        self._skills: dict[str, Skill] = {}
        self._failures: dict[str, list[Run]] = {}
        self._learnings: tuple[str | None, list[LearningRow]] = (None, [])
        # Until when it holds, and the version of each file that it rests on.
        self._audit: tuple[datetime, dict[str, str | None], Insights] | None = None

    def catch_up(self, wiki: LibraryView, changed: Iterable[str], now: datetime) -> None:
        for name in changed:
            # One that cannot be read hides no other. Asked for by name, it says why.
            with suppress(Refusal):
                self._read_again(Library(wiki, SYSTEM, now), name)

    def answer(self, question: LibraryQuestion, wiki: LibraryView, now: datetime) -> Value:
        library = Library(wiki, SYSTEM, now)
        match question:
            case AskGuidance():
                return guidance(question, self._listed(), self._in_force(library), now)
            case ListSkills(name=str(name)):
                return Skills(skills=[self._skills.get(name) or skills.summary(library, library.find(name))])
            case ListSkills():
                return Skills(skills=self._listed())
            case ReadSkill(name=name):
                return skills.detail(library, name)
            case LoadSkill():
                return skills.load(library, question)
            case ReadRuns(name=str(name)):
                return Runs(executions=runs_of(library, library.find(name)))
            case ReadRuns():
                failed = (run for runs in self._failures.values() for run in runs)
                return Runs(
                    executions=sorted(failed, key=lambda run: (run.created_at, run.id))[-_LATEST_FAILURES:]
                )
            case SearchLearnings(query=query):
                return learnings.search(self._in_force(library), query, now)
            case ReadInsights():
                return self._insights(library)
        raise Invalid(f"'{question.TYPE}' is not a question about the library.")

    def _listed(self) -> list[Skill]:
        return [self._skills[name] for name in sorted(self._skills)]

    def _read_again(self, library: Library, name: str) -> None:
        self._skills.pop(name, None)
        self._failures.pop(name, None)
        if (entry := library.entry(name)).shown:
            self._skills[name] = skills.summary(library, entry)
            self._failures[name] = [run for run in runs_of(library, entry) if run.is_failure and run.words]

    def _in_force(self, library: Library) -> list[LearningRow]:
        if (version := library.view.version(learnings.LOG)) != self._learnings[0]:
            self._learnings = (version, learnings.in_force(library.text(learnings.LOG)))
        return self._learnings[1]

    def _insights(self, library: Library) -> Insights:
        if self._audit:
            until, versions, found = self._audit
            if library.now < until and all(library.view.version(path) == versions[path] for path in versions):
                return found
        found = Audit(library).insights()
        cited = [each for insight in found.insights for each in insight.evidence]
        logs = (path for each in cited if (ref := Ref.parse(each.about)) for path in ref.log_paths)
        paths = {insights.LOG, *logs, *(each.path for each in cited)}
        self._audit = (
            library.now + _AUDIT_HOLDS,
            {path: library.view.version(path) for path in paths},
            found,
        )
        return found
