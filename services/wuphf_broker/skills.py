"""Skills and learnings, for routes, tools and commands alike."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from wuphf_broker.durables import SKILL_NOTICES
from wuphf_broker.parts import Parts
from wuphf_bus.consumers import consume
from wuphf_bus.envelope import Origin, Recorded
from wuphf_bus.requests import submit
from wuphf_domain.errors import Refusal, validated
from wuphf_domain.ids import derive_id
from wuphf_domain.learning.learnings import NewLearning, RecordLearning
from wuphf_domain.learning.library import LibraryCommand
from wuphf_domain.learning.notices import notices_of
from wuphf_domain.learning.places import Records, record_owner
from wuphf_domain.learning.rounds import RoundReport, RoundWanted
from wuphf_domain.learning.runs import NoteUse, RecordRun, RunReport
from wuphf_domain.learning.skills import Skill
from wuphf_domain.office.messages import notice
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.operations import Done
from wuphf_domain.wiki.history import WikiCommitted
from wuphf_domain.wiki.writes import Receipt

# Clients give a request a minute.
_ROUND_SECONDS = 50


@dataclass(frozen=True)
class LibraryRequest:
    """One request to change the library. Its id is the same for each repeat."""

    parts: Parts
    origin: Origin
    id: str
    digest: str = ""
    is_from_outside: bool = False

    async def send(self, kind: type[LibraryCommand], **fields: Any) -> Receipt:
        return await self.parts.wiki.write(self.origin, self.id, self._signed(kind, fields))

    async def change(self, kind: type[LibraryCommand], **fields: Any) -> Skill:
        """The skill as the command has left it."""
        receipt = await self.send(kind, **fields)
        return await self.parts.library.skill(receipt.result.get("name") or fields["name"])

    async def record_run(self, report: RunReport, task_id: str = "") -> str:
        await self.send(RecordRun, id=(run_id := derive_id(self.id)[:16]), report=report, task_id=task_id)
        return run_id

    async def record_learning(self, learning: NewLearning) -> str:
        return (await self.send(RecordLearning, id=derive_id(self.id)[:16], learning=learning)).result["id"]

    async def note_use(self, name: str) -> None:
        """It is only queued, so that a skill can be used while the wiki cannot be written."""
        await self.parts.bus.append(self._signed(NoteUse, {"name": name}), self.origin, once=self.id)

    def _signed(self, kind: type[LibraryCommand], fields: dict[str, Any]) -> LibraryCommand:
        signature = {
            "author": self.origin.actor,
            "at": datetime.now(UTC),
            "request_digest": self.digest,
            "is_from_outside": self.is_from_outside,
        }
        return validated(kind, fields | signature)


async def run_round(parts: Parts, origin: Origin, request_id: str, worker: str) -> RoundReport:
    return await submit(
        parts.bus, RoundWanted(worker=worker), origin, request_id, RoundReport, _ROUND_SECONDS
    )


async def announce_skills(parts: Parts) -> None:
    async def on_commits(batch: Sequence[Recorded[WikiCommitted]]) -> list[Done]:
        causes = {
            name: commit.envelope.effect_by(SYSTEM)
            for commit in batch
            for path in commit.payload.paths
            if (name := record_owner(path)) and path not in (Records(name).uses, Records(name).lessons)
        }
        for name, origin in causes.items():
            # It may be gone again.
            with suppress(Refusal):
                await _announce(parts, await parts.library.skill(name), origin)
        return [Done()] * len(batch)

    await consume(parts.bus, SKILL_NOTICES, on_commits)


async def _announce(parts: Parts, skill: Skill, origin: Origin) -> None:
    if room := (await parts.aggregates.roster()).main_room:
        for occasion, words in notices_of(skill):
            await parts.bus.append(
                notice(room, None, words), origin, once=derive_id("notice", skill.name, occasion)
            )
