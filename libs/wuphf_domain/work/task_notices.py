"""What the office says as a task moves on. A notice tags, and so wakes, whoever must act next."""

import re
from collections.abc import Sequence

from wuphf_domain.office.messages import MessagePosted, as_quote, notice
from wuphf_domain.office.roster import Roster, is_person, named
from wuphf_domain.wiki.artifacts import Source
from wuphf_domain.work.tasks import Task, TaskChanged


def notice_of(change: TaskChanged, roster: Roster) -> MessagePosted | None:
    task, by = change.task, named(change.actor)
    said = f"\n\n{as_quote(change.note)}" if change.note.strip() else ""
    if change.action in ("wait", "lease", "ask", "answered", "fail", "deliver"):
        return None
    if change.action == "nudge":
        agent = task.next_to_act or roster.lead
        return _in_thread(task, f"{task.id} still waits for @{agent}.", agent)
    match task.status:
        case "open":
            return _in_thread(
                task, f"{task.id} is open for someone to claim.{said}", *_takers(change, roster)
            )
        case "in_progress" if change.action == "request_changes":
            return _in_thread(task, f"{task.id} goes back to @{task.owner}, from {by}.{said}", task.owner)
        case "in_progress":
            return _in_thread(task, f"{task.id} is with @{task.owner}.{said}", task.owner)
        case "review" if task.reviewer and is_person(task.reviewer):
            how = f"`/task approve {task.id}` or `/task request_changes {task.id} WHAT`"
            # The outcome has the evidence too.
            why = f" {change.note}".removesuffix(f" {task.evidence}") if change.action == "stop" else ""
            return _report(task, f"{task.id} awaits your review: {how}.{why}{_outcome(task)}")
        case "review":
            return _in_thread(task, f"{task.id} is for @{task.reviewer} to review.", task.reviewer)
        case "blocked":
            return _blocked(change, roster, said)
        case "done":
            return _done(change)
        case "canceled":
            return _in_thread(task, f"{task.id} was canceled by {by}.{said}")


def plan_over(tasks: Sequence[Task], *, is_for_a_task: bool) -> MessagePosted | None:
    """Its author sums up, or goes on with its own task. A lone task's notice is report enough."""
    first = tasks[0]
    if is_person(first.created_by) or not all(task.is_over for task in tasks):
        return None
    done = sum(task.status == "done" for task in tasks)
    if not is_for_a_task and (len(tasks) == 1 or not done):
        return None
    content = f"The tasks that @{first.created_by} opened here are over: {done} of {len(tasks)} done."
    return notice(first.channel, first.asked_in, content, first.created_by, kind="task")


def fail_alike(one: Task, other: Task) -> bool:
    """But for numbers and ids, and however a long report goes on."""
    return len({re.sub(r"\S*\d\S*", "", task.note)[:80] for task in (one, other)}) == 1


def incident(task: Task) -> MessagePosted:
    """Said for the first of an agent's tasks to fail, and not for those that follow."""
    return notice(
        task.channel,
        None,
        f"{named(task.owner) if task.owner else 'The team'} cannot work on {task.id}. {task.note}\n\n"
        "Each task that fails like this is blocked with no further notice. "
        "`/tasks` lists them, and `/recover` tries them all again.",
    )


def as_source(task: Task) -> Source:
    by = f" by @{task.owner}" if task.owner else ""
    parts = (
        f"# {task.title}",
        task.details,
        f"Done{by} as {task.id}.",
        task.result,
        str(task.evidence or ""),
    )
    text = "\n\n".join(filter(None, map(str.strip, parts))) + "\n"
    return Source(source="tasks", text=text, occurred_at=task.completed_at, title=task.title)


def _done(change: TaskChanged) -> MessagePosted:
    task = change.task
    approval = f", and {named(change.actor)} approved it" if change.action == "approve" else ""
    content = f"{task.id} is done{approval}.{_outcome(task)}"
    if task.evidence and task.evidence.changes:
        content += f"\n\n`/task merge {task.id}` merges it. There are also `pr` and `request_changes`."
    return _report(task, content)


def _blocked(change: TaskChanged, roster: Roster, said: str) -> MessagePosted | None:
    task = change.task
    if task.blocked_by == "dependencies":
        return _in_thread(task, f"{task.id} waits for {', '.join(task.waiting_on)}.")
    if change.action == "create":
        return _report(task, f"{task.id} waits for approval. {task.note} `/task resume {task.id}` starts it.")
    if change.action not in ("block", "stop"):
        return None
    if task.blocked_by == "agent" and change.actor != roster.lead:
        return _in_thread(
            task, f"{task.id} is blocked, and @{roster.lead} is asked to help.{said}", roster.lead
        )
    return _report(task, f"{task.id} is blocked. `/task resume {task.id}` goes on with it.{said}")


def _takers(change: TaskChanged, roster: Roster) -> list[str]:
    """The lead hands out what others leave open. What the lead leaves open, the specialists may claim."""
    channel = roster.channels.get(change.task.channel)
    is_the_leads = change.actor == roster.lead or (
        change.action == "unblock" and change.task.created_by == roster.lead
    )
    present = roster.at_work_in(channel) if channel else []
    specialists = [slug for slug in present if slug != roster.lead and not roster.members[slug].bridge]
    return (is_the_leads and specialists) or [roster.lead]


def _outcome(task: Task) -> str:
    quoted = as_quote(f"{task.title}\n\n{task.result}")
    return f"\n\n{quoted}\n\n{task.evidence or ''}".rstrip()


def _in_thread(task: Task, content: str, *tagged: str | None) -> MessagePosted:
    return notice(task.channel, task.thread_id, content, *filter(None, tagged), kind="task")


def _report(task: Task, content: str) -> MessagePosted:
    return notice(task.channel, task.asked_in, content, kind="task")
