"""Repositories, and what a runner does in them on others' behalf."""

from typing import Literal

from pydantic import Field

from wuphf_domain.errors import Conflict
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import Slug, Text

REPOS_SUBJECT = "runner.repos"
# For one command, a repository's set-up or its tests.
COMMAND_SECONDS = 1800


class Repo(Value):
    name: Slug
    path: Text = Field(max_length=4096)
    base_branch: Text = Field(default="", max_length=255, description="The one checked out, if empty")
    setup: Text = Field(default="", max_length=2000, description="Run once in each new worktree")
    test: Text = Field(default="", max_length=2000)
    network: bool = Field(default=False, description="For the agent's commands and the tests too")
    readable: tuple[Text, ...] = Field(default=(), max_length=20, description="More folders to see")


class Ran(Value):
    command: str
    # None if it ran out of time.
    status: int | None
    output: str

    @property
    def passed(self) -> bool:
        return self.status == 0

    @property
    def verdict(self) -> str:
        return "ran out of time" if self.status is None else f"ended with status {self.status}"


class Evidence(Value):
    """What the runner found itself, whatever the agent says."""

    branch: str
    base: str
    commit: str
    changes: str = Field(description="As `git diff --stat` gives them")
    tests: Ran | None

    @property
    def fails(self) -> bool:
        return self.tests is not None and not self.tests.passed

    def __str__(self) -> str:
        tests = "The repository has no test command"
        if self.tests:
            tests = (
                "The tests passed" if self.tests.passed else f"The tests FAILED: they {self.tests.verdict}"
            )
        summary = self.changes.strip().rpartition("\n")[2].strip() or "no changes"
        return f"Commit {self.commit[:7]} on `{self.branch}`: {summary}. {tests}."


class _RepoJob(Payload):
    """Asked of any runner: only they see the repositories."""

    @property
    def subject(self) -> str:
        return REPOS_SUBJECT


class InspectRepo(_RepoJob):
    TYPE = "wuphf.repo.inspect.v1"

    repo: Repo


class Inspected(Value):
    repo: Repo
    # Why commands cannot be confined there, if they cannot.
    sandbox_problem: str | None


class ReadChanges(_RepoJob):
    TYPE = "wuphf.repo.read-changes.v1"

    repo: Repo
    evidence: Evidence
    secrets: tuple[str, ...]


class Changes(Value):
    diff: str
    is_cut_short: bool


class Deliver(_RepoJob):
    TYPE = "wuphf.repo.deliver.v1"

    how: Literal["merge", "pull_request"]
    repo: Repo
    evidence: Evidence
    title: str
    body: str


class Delivered(Value):
    # A commit, or the address of a pull request.
    where: str


class Prune(_RepoJob):
    TYPE = "wuphf.repo.prune.v1"

    repo: Repo
    # Tasks that are over.
    tasks: tuple[str, ...]


class Pruned(Value):
    removed: tuple[str, ...] = ()
    # By task, why its worktree stays.
    kept: dict[str, str] = Field(default_factory=dict)


def replaced(file: bytes, old: str, new: str) -> bytes:
    """A model writes LF, whatever line ends the file has."""
    if b"\r\n" in file and "\r" not in old:
        old, new = (text.replace("\r\n", "\n").replace("\n", "\r\n") for text in (old, new))
    if (count := file.count(old.encode())) != 1:
        raise Conflict(
            f"That text stands {count} times in the file. Give text that stands there exactly once."
        )
    return file.replace(old.encode(), new.encode())


def branch_of(task_id: str, created: str) -> str:
    """With a mark of the task's own, since two offices may number their tasks alike in one repository."""
    return f"wuphf/{task_id}-{created[:4]}"
