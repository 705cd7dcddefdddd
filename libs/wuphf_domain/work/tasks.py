"""A task. It is talked over in the thread of the message that announced it, and bears that one's number."""

from datetime import datetime
from typing import Annotated, Literal, get_args

from pydantic import Field

from wuphf_domain.office.roster import OWNER
from wuphf_domain.office.trust import Trust
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import Text
from wuphf_domain.work.coding import Evidence, branch_of
from wuphf_domain.work.subjects import work_subject

Status = Literal["open", "in_progress", "review", "blocked", "done", "canceled"]
# An agent can lift only an agent's block.
Blocker = Literal["dependencies", "request", "agent", "person", "limit", "failure"]
Move = Literal[
    "claim",
    "assign",
    "release",
    "complete",
    "review",
    "approve",
    "request_changes",
    "block",
    "resume",
    "cancel",
]
MOVES: dict[str, Move] = {move: move for move in get_args(Move)} | {"reassign": "assign"}
Happening = Literal[
    "create", "unblock", "wait", "ask", "answered", "nudge", "lease", "stop", "fail", "deliver"
]

Title = Annotated[Text, Field(min_length=1, max_length=200)]
Details = Annotated[Text, Field(max_length=4000)]
Note = Annotated[Text, Field(max_length=3000)]


class Task(Value):
    id: str
    channel: str
    thread_id: int
    title: str
    details: str = ""
    created_by: str
    created_at: datetime
    # The thread of that channel in which it was asked for, if any. It reports back there.
    asked_in: int | None = None
    # Shared by the tasks that were made together.
    plan: str
    # The correlation id of the message that it descends from.
    chain: str = ""
    repo: str | None = None
    depends_on: tuple[str, ...] = ()
    needs_review: bool = False
    trust: Trust = "owner"
    consented_by: str | None = Field(default=None, description="Who let an outsider's coding task start")

    status: Status = "open"
    owner: str | None = None
    reviewer: str | None = None
    blocked_by: Blocker | None = None
    # The dependencies and requests that are not settled yet.
    waiting_on: tuple[str, ...] = ()
    # Why it is blocked, or what is to be changed.
    note: str = ""
    result: str = ""
    evidence: Evidence | None = None
    delivered: str | None = Field(default=None, description="The merge commit, or the pull request")
    # The names of the secrets that its commands get.
    secrets: tuple[str, ...] = ()
    completed_at: datetime | None = None

    # Counts the times that it has changed hands or state.
    round: int = 0
    nudges: int = 0
    lease_until: datetime | None = None
    budget_from: datetime
    failed_at: datetime | None = None
    was_claimed: bool = False
    was_submitted: bool = False

    @property
    def is_over(self) -> bool:
        return self.status in ("done", "canceled")

    @property
    def is_on_offer(self) -> bool:
        """Its code is approved, and the person has yet to take it."""
        return self.status == "done" and self.evidence is not None and self.delivered is None

    @property
    def needs_consent(self) -> bool:
        """An outsider has asked for code, and no person has agreed to it yet."""
        return self.trust == "outsider" and self.repo is not None

    @property
    def next_to_act(self) -> str | None:
        return {"in_progress": self.owner, "review": self.reviewer}.get(self.status)

    @property
    def branch(self) -> str:
        return branch_of(self.id, self.plan)

    @property
    def secret_keys(self) -> tuple[str, ...]:
        return tuple(secret_key(self.id, name) for name in self.secrets)

    def concerns(self, agent: str, lead: str) -> bool:
        """Whether a wake that the task caused is still worth a turn."""
        if self.status == "blocked":
            return self.blocked_by == "agent" and agent in (lead, self.owner)
        return self.status == "open" or agent == self.next_to_act

    def reviewer_under(self, lead: str) -> str:
        return OWNER if self.owner == lead else lead


class TaskChanged(Payload):
    TYPE = "wuphf.task.changed.v1"

    task: Task
    action: Move | Happening
    actor: str
    note: str = ""
    # Claimed or handed in for the first time, or done. Only that lets agents take more turns on one message.
    is_advance: bool = False
    # Who was at work on it, if someone else has ended that.
    taken_from: str | None = None
    commands: tuple[str, ...] = ()

    @property
    def subject(self) -> str:
        return work_subject(self.task.id)

    def describe(self) -> str:
        return f"{self.action} {self.task.id} ({self.task.status}): {self.task.title}"


def task_of_thread(thread: int) -> str:
    return f"task-{thread}"


def secret_key(task: str | None, name: str) -> str:
    """Two tasks may give one name to different secrets."""
    return f"{task}.{name}" if task else name
