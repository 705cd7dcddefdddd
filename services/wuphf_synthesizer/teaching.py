"""Drawing lessons from a playbook's runs."""

import uuid
from datetime import UTC, datetime
from functools import partial

from wuphf_bus.bus import Bus
from wuphf_bus.chores import ask_model
from wuphf_bus.envelope import Origin
from wuphf_bus.faults import patiently
from wuphf_bus.library import RemoteLibrary
from wuphf_bus.live_config import LiveConfig
from wuphf_bus.wiki import RemoteWiki
from wuphf_domain.errors import Invalid
from wuphf_domain.learning import lessons
from wuphf_domain.learning.lessons import Lesson, WriteLessons
from wuphf_domain.learning.places import Records
from wuphf_domain.learning.skills import Skill, SkillDetail
from wuphf_domain.memory.editing import ARCHIVIST

_TRIES = 2


class Teaching:
    def __init__(self, bus: Bus, config: LiveConfig) -> None:
        self._bus = bus
        self._config = config
        self._library = RemoteLibrary(bus)

    async def catch_up(self) -> None:
        """The wiki-writer answers from the last commit."""

    async def owed(self) -> list[str]:
        return list(await self._owing())

    async def do(self, chore: str) -> None:
        now = datetime.now(UTC)
        if playbook := (await self._owing()).get(chore):
            detail = await self._library.detail(playbook.name)
            records = Records(playbook.name)
            causes = [records.runs(of_playbook=True), records.lessons]
            origin = await RemoteWiki(self._bus).effect_of_change(ARCHIVIST, causes)
            await self._keep(detail.skill, await self._lessons(detail, origin), now, origin)

    async def give_up(self, chore: str) -> None:
        if playbook := (await self._owing()).get(chore):
            await self._keep(playbook, list(playbook.lessons), datetime.now(UTC), Origin(ARCHIVIST))

    async def _owing(self) -> dict[str, Skill]:
        threshold = (await self._config.current()).playbook_synthesis_threshold
        owing = (each for each in await self._library.skills() if each.owes_lessons(threshold))
        return {_chore(each): each for each in owing}

    async def _lessons(self, detail: SkillDetail, origin: Origin, tries: int = _TRIES) -> list[Lesson]:
        if not (runs := [run for run in detail.runs if run.words]):
            return []
        skill = detail.skill
        unread = detail.runs[-skill.runs_since_lessons :] if skill.runs_since_lessons > 0 else []
        if not (skill.lessons_wanted_at or any(run.words for run in unread)):
            return list(skill.lessons)
        # An edit that waits for approval must not reach a turn as a lesson.
        page = (await self._library.load(skill.name)).instructions if skill.status == "active" else ""
        answer = await patiently(
            partial(ask_model, self._bus, lessons.question(page, runs, skill.lessons), origin)
        )
        try:
            return lessons.vet(answer, runs)
        except Invalid:
            if tries == 1:
                raise
            return await self._lessons(detail, origin, tries - 1)

    async def _keep(self, playbook: Skill, found: list[Lesson], read_at: datetime, origin: Origin) -> None:
        command = WriteLessons(
            author=ARCHIVIST,
            at=read_at,
            name=playbook.name,
            run_count=playbook.run_count,
            lessons=tuple(found),
        )
        await patiently(partial(RemoteWiki(self._bus).write, origin, uuid.uuid4().hex, command))


def _chore(playbook: Skill) -> str:
    """It differs when lessons fall due again."""
    asked = f", as asked at {playbook.lessons_wanted_at}" if playbook.lessons_wanted_at else ""
    return f"{playbook.name} at {playbook.run_count} runs{asked}"
