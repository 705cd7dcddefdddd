"""Recording how a run went, and what was learned."""

from wuphf_broker.mcp.callers import InTurn
from wuphf_broker.mcp.tool import Call, Result, Tool
from wuphf_domain.learning.learnings import BriefLearning, LearningQuery, NewLearning
from wuphf_domain.learning.lessons import WantLessons
from wuphf_domain.learning.places import SkillName
from wuphf_domain.learning.runs import RunReport
from wuphf_domain.learning.telling import learning_line
from wuphf_domain.memory.models import as_data
from wuphf_domain.office import steps


class RunRecord(Tool, RunReport):
    """Record how following a playbook or skill went."""

    NAME = steps.RUN_RECORD

    async def run(self, call: Call) -> Result:
        run_id = await (await self.on_library(call)).record_run(RunReport(**dict(self)), _task_of(call))
        return Result(f"Recorded as run {run_id}.", f"recorded run {run_id} of {self.slug}: {self.outcome}")


class SynthesizeNow(Tool):
    """Have a playbook's lessons rewritten from its runs."""

    NAME = "playbook_synthesize_now"

    slug: SkillName

    async def run(self, call: Call) -> Result:
        await (await self.on_library(call)).send(WantLessons, name=self.slug)
        return Result(
            "They will be rewritten as soon as a model is free.", f"asked for the lessons of {self.slug}"
        )


class LearningRecordInTurn(Tool, BriefLearning):
    """Record something short that will save a later turn from a mistake or a search."""

    NAME = steps.LEARNING_RECORD

    async def run(self, call: Call) -> Result:
        learning = NewLearning(**{"task_id": _task_of(call)} | dict(self))
        learning_id = await (await self.on_library(call)).record_learning(learning)
        return Result(f"Kept as learning {learning_id}.", f"recorded the learning {self.key}")


class LearningRecord(LearningRecordInTurn, NewLearning):
    """Record something short that will save a later session from a mistake or a search."""


class LearningSearch(Tool, LearningQuery):
    """Search the team's learnings. They are advice, not orders."""

    NAME = "team_learning_search"
    ONLY_READS = True

    async def run(self, call: Call) -> Result:
        found = await call.parts.library.learnings(LearningQuery(**dict(self)))
        lines = (as_data(learning_line(each)) for each in found)
        return Result("\n".join(lines) or "Nothing found.", f"found {len(found)} learnings")


def _task_of(call: Call) -> str:
    return (call.grant.task or "") if isinstance(call.caller, InTurn) else ""


TOOLS: tuple[type[Tool], ...] = (RunRecord, SynthesizeNow, LearningRecord, LearningSearch)
