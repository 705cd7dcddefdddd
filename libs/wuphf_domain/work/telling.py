"""Work as lines of text, for chat, a terminal or a model."""

from datetime import datetime
from zoneinfo import ZoneInfo

from wuphf_domain.office.messages import as_quote
from wuphf_domain.office.roster import named
from wuphf_domain.text import one_line
from wuphf_domain.work.requests import Request
from wuphf_domain.work.routines import Routine, RoutineChanged
from wuphf_domain.work.tasks import Task


def task_line(task: Task) -> str:
    remarks = [task.status.replace("_", " "), f"@{task.owner}" if task.owner else "no owner"]
    if task.status == "review" and task.reviewer:
        remarks.append(f"for {named(task.reviewer)} to review")
    if task.status == "blocked":
        remarks.append(
            f"waits for {', '.join(task.waiting_on)}" if task.waiting_on else one_line(task.note, 120)
        )
    return f"{task.id}: {task.title} ({', '.join(remarks)})"


def task_in_full(task: Task) -> str:
    place = (
        f"Opened by {named(task.created_by)} in #{task.channel}{f', in {task.repo}' if task.repo else ''}."
    )
    parts = [task_line(task), place, as_quote(task.details)]
    if task.note:
        parts += ["Note:", as_quote(task.note)]
    if task.result:
        parts += ["Result:", as_quote(task.result)]
    if evidence := task.evidence:
        parts += [str(evidence), _as_code(evidence.changes)]
        if evidence.tests:
            parts.append(_as_code(f"$ {evidence.tests.command}\n{evidence.tests.output}"))
    if task.delivered:
        parts.append(f"Delivered: {task.delivered}")
    return "\n\n".join(filter(None, parts))


def request_line(request: Request) -> str:
    ending = request.how_to_answer if request.status == "pending" else f"({request.status})"
    return f"{request.id}, from @{request.agent}: {one_line(request.question, 400)} {ending}"


def routine_line(routine: Routine) -> str:
    upcoming = f", next on {_local(routine.next_at, routine.time_zone)}" if routine.next_at else ", paused"
    when = f"`{routine.cron}` {routine.time_zone}{upcoming}"
    return f"{routine.name}: {when}, in #{routine.channel}: {one_line(routine.message, 120)}"


def routine_set(change: RoutineChanged) -> str:
    """What it replaced is told whole, so that it can be set again."""
    told = f"Set {routine_line(change.routine)}"
    if old := change.replaced:
        told += f"\n\nIt replaced the one at `{old.cron}` {old.time_zone}, in #{old.channel}:\n\n"
        told += as_quote(old.message)
    return told


def _local(moment: datetime, time_zone: str) -> str:
    return f"{moment.astimezone(ZoneInfo(time_zone)):%a %d %b at %H:%M}"


def _as_code(text: str) -> str:
    return "\n".join(f"    {line}" for line in text.rstrip().splitlines())
