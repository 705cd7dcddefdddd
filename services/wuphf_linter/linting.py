"""One run: a model judges what is in doubt, the exact checks follow, and the report is committed."""

import asyncio
import uuid
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import islice

from wuphf_bus.bus import Bus
from wuphf_bus.chores import NoModelYet, ask_model
from wuphf_bus.envelope import Origin, Recorded
from wuphf_bus.wiki import RemoteWiki
from wuphf_domain.errors import Invalid
from wuphf_domain.memory import judging
from wuphf_domain.memory.editing import ARCHIVIST
from wuphf_domain.memory.lint import LintReport, RunLint, report_of, report_page, report_path
from wuphf_domain.memory.merging import MERGE_LOG, read_merges
from wuphf_domain.memory.retiring import NoteVerdicts, Verdict
from wuphf_domain.memory.survey import Survey
from wuphf_domain.wiki.contents import CONTENTS, contents_page
from wuphf_domain.wiki.writes import FileChange, WikiWrite
from wuphf_store.database import Database
from wuphf_store.documents import read_documents
from wuphf_store.positions import once_caught_up
from wuphf_store.survey import read_seen

# What one run may spend. The rest wait for the next.
_QUESTIONS, _PAIRS_A_QUESTION = 4, 10


class Linting:
    def __init__(self, bus: Bus, database: Database) -> None:
        self._bus = bus
        self._wiki = RemoteWiki(bus)
        self._database = database

    async def answer(self, batch: Sequence[Recorded[RunLint]]) -> list[LintReport]:
        origin = batch[0].envelope.effect_by(ARCHIVIST)
        survey, contents = await self._look()
        verdicts, not_judged = await self._judge(survey, origin)
        if any(verdict.is_contradiction for verdict in verdicts):
            survey, contents = await self._look()
        merges, now = read_merges(await self._wiki.text_if_any(MERGE_LOG)), datetime.now(UTC)
        report = await asyncio.to_thread(report_of, survey.findings(merges, now), not_judged, now)
        await self._commit(report, contents, origin)
        return [report] * len(batch)

    async def _look(self) -> tuple[Survey, str]:
        async with once_caught_up(self._database, await self._wiki.check_for_head()) as connection:
            seen, pages = await read_seen(connection), await read_documents(connection, ["page"], "")
        return Survey(seen), contents_page(pages)

    async def _judge(self, survey: Survey, origin: Origin) -> tuple[list[Verdict], str | None]:
        """What the model said, and why it did not get to the end."""
        candidates, judged = judging.candidates(survey.facts), list[Verdict]()
        for _ in range(_QUESTIONS):
            if not (pairs := await asyncio.to_thread(list, islice(candidates, _PAIRS_A_QUESTION))):
                return judged, None
            try:
                verdicts = judging.verdicts(
                    await ask_model(self._bus, judging.question(pairs), origin), pairs
                )
            except (NoModelYet, Invalid) as cause:
                return judged, f"Facts that may contradict were not judged. {cause}"
            noted = NoteVerdicts(author=ARCHIVIST, at=datetime.now(UTC), verdicts=tuple(verdicts))
            await self._wiki.write(origin, uuid.uuid4().hex, noted)
            judged += verdicts
        return judged, f"One run judges {_QUESTIONS * _PAIRS_A_QUESTION} pairs of facts. More may be waiting."

    async def _commit(self, report: LintReport, contents: str, origin: Origin) -> None:
        # Only a contradiction is ever looked up by its number.
        contradictions = tuple(each for each in report.findings if each.type == "contradictions")
        numbered = report.model_copy(update={"findings": contradictions})
        files = {
            report.path: report_page(report),
            report_path(report.date, "json"): f"{numbered.model_dump_json(indent=1)}\n",
            CONTENTS: contents,
        }
        changes = (
            FileChange(path=path, content=text.encode(), mode="replace") for path, text in files.items()
        )
        message = f"lint: report {sum(report.counts.values()):,} findings"
        await self._wiki.write(
            origin, uuid.uuid4().hex, WikiWrite(author=ARCHIVIST, message=message, changes=tuple(changes))
        )
