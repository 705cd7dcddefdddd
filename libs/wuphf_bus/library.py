"""Skills, learnings and insights, as every other service reads them from the wiki-writer."""

from wuphf_bus.bus import Bus
from wuphf_bus.replies import V
from wuphf_bus.requests import ask
from wuphf_bus.wiki import WRITER
from wuphf_domain.errors import validated
from wuphf_domain.learning.guidance import AskGuidance, Guidance
from wuphf_domain.learning.insights import Insights, ReadInsights
from wuphf_domain.learning.learnings import Learning, LearningQuery, Learnings, SearchLearnings
from wuphf_domain.learning.runs import Run
from wuphf_domain.learning.skills import (
    Bundle,
    LibraryQuestion,
    ListSkills,
    LoadSkill,
    ReadRuns,
    ReadSkill,
    Runs,
    Skill,
    SkillDetail,
    Skills,
)

# The first question after a start waits for every skill to be read.
_SECONDS = 30


class RemoteLibrary:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    async def skills(self) -> list[Skill]:
        return (await self._ask(ListSkills(), Skills)).skills

    async def skill(self, name: str) -> Skill:
        (found,) = (await self._ask(validated(ListSkills, {"name": name}), Skills)).skills
        return found

    async def detail(self, name: str) -> SkillDetail:
        return await self._ask(validated(ReadSkill, {"name": name}), SkillDetail)

    async def load(self, name: str, attachments: tuple[str, ...] | None = None) -> Bundle:
        return await self._ask(validated(LoadSkill, {"name": name, "attachments": attachments}), Bundle)

    async def runs(self, name: str) -> list[Run]:
        return (await self._ask(validated(ReadRuns, {"name": name}), Runs)).executions

    async def failed_runs(self) -> list[Run]:
        return (await self._ask(ReadRuns(), Runs)).executions

    async def learnings(self, query: LearningQuery) -> list[Learning]:
        return (await self._ask(SearchLearnings(query=query), Learnings)).learnings

    async def insights(self) -> Insights:
        return await self._ask(ReadInsights(), Insights)

    async def guidance(self, words: str, scopes: tuple[str, ...] = ()) -> Guidance:
        return await self._ask(AskGuidance(words=words, scopes=scopes), Guidance)

    async def _ask(self, question: LibraryQuestion, kind: type[V]) -> V:
        return await ask(self._bus, WRITER, question, kind, _SECONDS)
