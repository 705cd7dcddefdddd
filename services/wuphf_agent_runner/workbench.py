"""A coding turn's worktree, and what the agent can do in it."""

import shlex
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path
from typing import Self

from wuphf_agent_runner.parts import Parts
from wuphf_agent_runner.scene import Scene
from wuphf_domain.errors import Conflict, Forbidden, Invalid, NotFound, TooLarge
from wuphf_domain.limits import FILE_BYTES
from wuphf_domain.masking import without
from wuphf_domain.memory.models import as_data
from wuphf_domain.operations import Done
from wuphf_domain.text import decode, one_line
from wuphf_domain.work.coding import COMMAND_SECONDS, Evidence, Ran, replaced
from wuphf_domain.work.errands import HandIn, RunCommand, WriteFile
from wuphf_domain.work.tasks import Task
from wuphf_workspace import repositories
from wuphf_workspace.sandbox import Sandbox, sandbox_problem
from wuphf_workspace.worktrees import Start, Worktree

_GUIDES = ("AGENTS.md", "CLAUDE.md")
_GUIDE_BYTES = 12_000
# Of the tests' output, for each of the task's events.
_KEPT_OUTPUT = 4_000


class Workbench:
    def __init__(self, task: Task, author: str, worktree: Worktree, sandbox: Sandbox, start: Start) -> None:
        self.notes: list[str] = []
        self._task = task
        self._author = author
        self._worktree = worktree
        self._sandbox = sandbox
        self._start = start
        # The files as the last run of the tests left them, and what that run showed.
        self._tested: tuple[str, Evidence] | None = None

    @classmethod
    @asynccontextmanager
    async def open(cls, parts: Parts, scene: Scene, task: Task) -> AsyncIterator[Self]:
        repo = scene.handbook.repo(task.repo or "")
        if (problem := await sandbox_problem()) and not scene.config.unsafe:
            raise Forbidden(
                f"Its commands cannot be confined: {problem} Mend that, or let them run with all your rights "
                "by starting the office with `--unsafe`."
            )
        settings = parts.settings
        worktree = await Worktree.at(
            repo, settings.worktrees / task.id, settings.private, is_enforced=not problem
        )
        async with worktree.held():
            start = await worktree.open(task.branch, await _commits_before(parts, task, repo.name))
            if repo.setup and not start.is_set_up:
                # No turn begins before it has passed, so the network is given to no code of this agent's.
                ran = await replace(worktree.sandbox, has_network=True).run(repo.setup, COMMAND_SECONDS)
                if not ran.passed:
                    raise Conflict(f"The set-up of {repo.name} {ran.verdict}: {ran.output[-450:]}")
                start = await worktree.mark_set_up(start)
            sandbox = replace(worktree.sandbox, secrets=await parts.vault.some(task.secret_keys))
            bench = cls(task, scene.agent, worktree, sandbox, start)
            bench.notes = [note async for note in bench._describe()]
            yield bench

    async def run(self, errand: RunCommand) -> Ran:
        return await self._sandbox.run(errand.command, errand.seconds)

    async def write(self, errand: WriteFile) -> Done:
        """Through the sandbox, so that no link leads out of it."""
        if not (self._worktree.folder / errand.path).resolve().is_relative_to(self._worktree.folder):
            raise Invalid(f"'{one_line(errand.path)}' leaves the worktree. Give a path within it.")
        path, content = shlex.quote(errand.path), errand.content.encode()
        if errand.replacing is not None:
            if (old := await self._sandbox.read(f"cat -- {path}", FILE_BYTES + 1)) is None:
                raise NotFound(
                    f"There is no file '{one_line(errand.path)}'. Leave out `replacing` to make it."
                )
            if len(old) > FILE_BYTES:
                raise TooLarge(f"The file is over {FILE_BYTES:,} bytes. Change it with a command.")
            content = replaced(old, errand.replacing, errand.content)
        ran = await self._sandbox.run(f'mkdir -p -- "$(dirname -- {path})" && cat > {path}', 30, content)
        if not ran.passed:
            raise Invalid(f"It could not be written: {one_line(ran.output)}")
        return Done()

    async def hand_in(self, errand: HandIn) -> Evidence:
        worktree, repo, base = self._worktree, self._worktree.repo, self._start.base
        tree = await worktree.snapshot()
        if self._tested and self._tested[0] == tree:
            return self._tested[1]
        await worktree.check_resolved(tree, self._start.conflicts)
        if secrets := self._sandbox.secrets:
            changes = await repositories.diff(Path(repo.path), base, tree, "--text")
            if without(changes, secrets) != changes:
                raise Conflict("Nothing was committed: your changes hold a secret. Use its variable.")
        message = f"{self._task.title}\n\n{errand.summary}".strip()
        commit = await worktree.commit(tree, message, self._author)
        tests = await self._sandbox.run(repo.test, COMMAND_SECONDS) if repo.test else None
        evidence = Evidence(
            branch=self._task.branch,
            base=base,
            commit=commit,
            changes=await worktree.changes(base, commit),
            tests=tests and tests.model_copy(update={"output": tests.output[-_KEPT_OUTPUT:]}),
        )
        # Files that failing tests leave behind must not make the same work look new.
        if evidence.fails and (littered := await worktree.snapshot()) != tree:
            self._tested = (littered, evidence)
        return evidence

    async def _describe(self) -> AsyncIterator[str]:
        repo, start, sandbox = self._worktree.repo, self._start, self._sandbox
        network = "" if sandbox.has_network or not sandbox.is_enforced else " Commands have no network."
        yield f"Your worktree is of {repo.name}, on {self._task.branch}.{network}"
        if repo.test:
            yield f"Its tests run with: {as_data(repo.test)}"
        if start.conflicts:
            yield f"Its dependencies left conflict markers in: {as_data(', '.join(start.conflicts))}"
        if start.made:
            yield f"The set-up made these, which are never committed: {as_data(' '.join(start.made[:20]))}"
        if (status := await sandbox.run("git status --short | head -40", 30)).output:
            yield f"Not yet committed: {as_data(status.output)}"
        for name in _GUIDES:
            if guide := await sandbox.read(f"cat {name}", _GUIDE_BYTES + 1):
                more = " It goes on; read the rest." if len(guide) > _GUIDE_BYTES else ""
                yield f"Follow its {name}: {as_data(without(decode(guide), sandbox.secrets))}{more}"
                return


async def _commits_before(parts: Parts, task: Task, repo: str) -> list[str]:
    """Of its dependencies, and of theirs where they have no code in this repository."""
    commits, waiting, seen = [], list(task.depends_on), set(task.depends_on)
    while waiting:
        earlier = await parts.aggregates.task(waiting.pop(0))
        if earlier.repo == repo and earlier.evidence and earlier.status == "done":
            commits.append(earlier.evidence.commit)
        else:
            waiting += (each for each in earlier.depends_on if each not in seen)
            seen.update(earlier.depends_on)
    return commits
