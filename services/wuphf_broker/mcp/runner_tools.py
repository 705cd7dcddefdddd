"""Tools that the turn's own runner carries out: those of a worktree, and of the owner's MCP servers."""

from functools import partial
from typing import Any

from pydantic import Field

from wuphf_broker.mcp.tool import Call, Result, Tool
from wuphf_bus.replies import V
from wuphf_bus.requests import ask
from wuphf_domain.errors import Conflict, Forbidden
from wuphf_domain.limits import ERRAND_BYTES, check_size
from wuphf_domain.office import steps
from wuphf_domain.office.steps import tool_subject
from wuphf_domain.operations import Done
from wuphf_domain.text import Text
from wuphf_domain.work import course, errands
from wuphf_domain.work.coding import COMMAND_SECONDS, Evidence, Ran
from wuphf_domain.work.errands import Errand, ServerAnswer
from wuphf_domain.work.tasks import Task


class Shell(Tool):
    """Run a bash command at the root of your worktree. Nothing that it starts outlives it."""

    NAME = steps.SHELL

    command: Text = Field(max_length=30_000)
    seconds: int = Field(default=120, ge=1, le=COMMAND_SECONDS)

    async def run(self, call: Call) -> Result:
        await _check_still_owner(call)
        errand = errands.RunCommand(attempt=call.grant.attempt_id, command=self.command, seconds=self.seconds)
        ran = await _send(call, errand, Ran)
        ending = "" if ran.passed else f"\n[It {ran.verdict}.]"
        return Result(
            f"{ran.output}{ending}".strip() or "[No output.]", f"ran `{ran.command}`: it {ran.verdict}"
        )


class WriteFile(Tool):
    """Write a file of your worktree, or change one passage of it."""

    NAME = steps.FILE_WRITE

    path: Text = Field(min_length=1, max_length=1024)
    content: Text
    replacing: Text | None = Field(default=None, description="The exact text that content takes the place of")

    async def run(self, call: Call) -> Result:
        await _check_still_owner(call)
        errand = errands.WriteFile(
            attempt=call.grant.attempt_id,
            path=self.path,
            content=self.content,
            replacing=self.replacing or None,
        )
        await _send(call, errand, Done)
        return Result("Written.", f"wrote {self.path}")


class ServerCall(Tool):
    """Its server checks the arguments."""

    tool: str
    arguments: dict[str, Any]

    async def run(self, call: Call) -> Result:
        errand = errands.CallServer(attempt=call.grant.attempt_id, tool=self.tool, arguments=self.arguments)
        answer = await _send(call, errand, ServerAnswer)
        return Result(answer.text, f"called {self.tool} with {self.arguments}")


async def hand_in(call: Call, task: Task, summary: str) -> Evidence:
    """Failing tests are refused once for each commit. They may have failed before the task began."""
    if call.grant.task != task.id or steps.SHELL not in call.grant.tools:
        raise Forbidden(f"{task.id} is handed in from its worktree. End your turn, and you are woken there.")
    evidence = await _send(call, errands.HandIn(attempt=call.grant.attempt_id, summary=summary), Evidence)
    if evidence.tests and evidence.fails and not (task.evidence and task.evidence.commit == evidence.commit):
        await call.parts.aggregates.change_task(
            task.id, evidence.commit, partial(course.tested, evidence=evidence), call.origin
        )
        raise Conflict(
            f"{evidence} Mend that and complete it again. If the fault is not yours, "
            f"complete it again as it is, and say so.\n{evidence.tests.output}"
        )
    return evidence


async def _check_still_owner(call: Call) -> None:
    task = await call.parts.aggregates.task(call.grant.task or "")
    if (task.status, task.owner) != ("in_progress", call.actor):
        raise Forbidden(f"{task.id} is {task.status}, and not yours to work on now. End your turn.")


async def _send(call: Call, errand: Errand, kind: type[V]) -> V:
    check_size("The call", len(errand.model_dump_json().encode()), ERRAND_BYTES)
    errand = errand.model_copy(update={"after": await call.parts.bus.last_sequence(tool_subject(call.actor))})
    return await ask(call.parts.bus, "turn's runner", errand, kind, COMMAND_SECONDS + 60)


TOOLS: tuple[type[Tool], ...] = (Shell, WriteFile)
