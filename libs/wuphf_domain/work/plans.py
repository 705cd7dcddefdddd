"""New tasks, alone or as a plan. One depends only on older ones, so no cycle can form later."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from graphlib import CycleError, TopologicalSorter

from pydantic import AliasChoices, Field

from wuphf_domain.errors import Invalid
from wuphf_domain.office.handbook import Handbook
from wuphf_domain.office.messages import MessagePosted, as_quote
from wuphf_domain.office.roster import Roster, is_person
from wuphf_domain.office.trust import Trust, least
from wuphf_domain.payloads import Value
from wuphf_domain.text import Text, one_line
from wuphf_domain.work.moves import blocked, ready
from wuphf_domain.work.subjects import numbered
from wuphf_domain.work.tasks import Details, Task, TaskChanged, Title, task_of_thread

TASKS_A_PLAN = 50
# Each finished task lets agents take more turns, so this is what ends a team that invents work.
TASKS_A_CHAIN = 100


class Draft(Value):
    title: Title
    details: Details = ""
    assignee: Text | None = Field(default=None, validation_alias=AliasChoices("assignee", "owner"))
    depends_on: tuple[Text, ...] = Field(default=(), max_length=TASKS_A_PLAN, description="Titles or ids")
    repo: Text | None = Field(default=None, description="Makes it a coding task")


@dataclass(frozen=True)
class Commission:
    """Who asks for tasks, and where."""

    id: str
    actor: str
    channel: str
    thread: int | None
    at: datetime
    needs_review: bool = False
    chain: str = ""
    trust: Trust = "owner"

    def announcement(self, draft: Draft) -> MessagePosted:
        content = f"Task: {draft.title}\n\n{as_quote(draft.details)}".strip()
        return MessagePosted(channel=self.channel, sender=self.actor, content=content, kind="task")

    def created(self, draft: Draft, thread: int, depends_on: Sequence[Task], lead: str) -> TaskChanged:
        waiting_on = tuple(each.id for each in depends_on if each.status != "done")
        is_delegated = not is_person(self.actor) and draft.assignee != self.actor and self.actor == lead
        task = Task(
            id=task_of_thread(thread),
            channel=self.channel,
            thread_id=thread,
            title=draft.title,
            details=draft.details,
            created_by=self.actor,
            created_at=self.at,
            budget_from=self.at,
            asked_in=self.thread,
            plan=self.id,
            chain=self.chain,
            trust=self.trust,
            repo=draft.repo,
            depends_on=tuple(each.id for each in depends_on),
            needs_review=self.needs_review or is_delegated or draft.repo is not None,
        )
        state = ready(draft.assignee)
        if waiting_on:
            state |= blocked("dependencies", "") | {"waiting_on": waiting_on}
        if task.needs_consent:
            state |= blocked("person", "A guest or a bridged chat asked for it, and it would run commands.")
        return TaskChanged(task=task.model_copy(update=state), action="create", actor=self.actor)


def ordered(drafts: Sequence[Draft], roster: Roster, handbook: Handbook) -> list[Draft]:
    """Checked whole, each after those that it depends on. A dependency is then a title here, or an id."""
    by_title = {_folded(draft.title): draft for draft in drafts}
    if len(by_title) < len(drafts):
        raise Invalid("Two tasks have the same title. Give each its own.")
    if "" in by_title:
        raise Invalid("A task's title is empty.")
    titles = {folded: one_line(draft.title) for folded, draft in by_title.items()}
    settled = {
        titles[folded]: Draft(
            title=titles[folded],
            details=draft.details,
            assignee=roster.assignee(draft.assignee) if draft.assignee else None,
            depends_on=tuple(
                dict.fromkeys(titles.get(_folded(d)) or _id(d, titles) for d in draft.depends_on)
            ),
            repo=handbook.repo(draft.repo).name if draft.repo else None,
        )
        for folded, draft in by_title.items()
    }
    try:
        order = TopologicalSorter(
            {title: draft.depends_on for title, draft in settled.items()}
        ).static_order()
        return [settled[title] for title in order if title in settled]
    except CycleError as cycle:
        raise Invalid(f"These tasks wait for each other: {' → '.join(cycle.args[1])}.") from None


def trust_of_plan(tasks: Sequence[Task]) -> Trust:
    """That of whoever asked for it. A person's consent covers one task, not the turn that sums them up."""
    return least("owner", *("outsider" if task.consented_by else task.trust for task in tasks))


def _id(typed: str, titles: Collection[str]) -> str:
    # Not a bare number, by which a model may mean a place in its list.
    if typed.strip().isdigit() or not (task_id := numbered("task", typed)):
        others = "the title of another task in this plan, or " if len(titles) > 1 else ""
        raise Invalid(f"'{one_line(typed, 80)}' names no task. Give {others}an id such as task-12.")
    return task_id


def _folded(title: str) -> str:
    return one_line(title).casefold()
