"""A task's worktree and branch."""

import asyncio
import shutil
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import AsyncFileLock

from wuphf_domain.errors import Conflict
from wuphf_domain.payloads import Value
from wuphf_domain.work.coding import Ran, Repo
from wuphf_workspace import repositories
from wuphf_workspace.commands import git

_STAT_FILES = 40


class Start(Value):
    """How the worktree began. It is kept beside it, out of the sandbox's reach."""

    base: str
    # Where its dependencies disagree.
    conflicts: tuple[str, ...] = ()
    setup: Ran | None = None


@dataclass(frozen=True)
class Worktree:
    repo: Repo
    # Holds the worktree, its sandbox's home, and how it began.
    place: Path

    @property
    def folder(self) -> Path:
        return self.place / self.repo.name

    @property
    def home(self) -> Path:
        return self.place / ".home"

    @property
    def _root(self) -> Path:
        return Path(self.repo.path)

    @property
    def _start_file(self) -> Path:
        return self.place / ".start.json"

    @asynccontextmanager
    async def held(self, seconds: float = -1) -> AsyncIterator[None]:
        """A new owner waits here until the last one's turn is over. Raises `TimeoutError`."""
        self.place.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        async with AsyncFileLock(self.place.with_name(f".{self.place.name}.lock"), timeout=seconds):
            yield

    async def git_folder(self) -> Path:
        return Path(await git(self._root, "rev-parse", "--path-format=absolute", "--git-common-dir"))

    async def open(self, branch: str, after: Sequence[str]) -> Start:
        """From the base branch, or else from the commits of the tasks that it depends on."""
        self.home.mkdir(parents=True, exist_ok=True)
        if self._start_file.exists():
            start = Start.model_validate_json(self._start_file.read_bytes())
        else:
            self.save(start := await self._first_commit(after))
        if not (self.folder / ".git").exists():
            if await repositories.tip(self._root, branch) is None:
                await git(self._root, "update-ref", f"refs/heads/{branch}", start.base, "")
            # Twice forced: a folder that someone has deleted is still registered.
            await git(self._root, "worktree", "add", "--force", "--force", str(self.folder), branch)
            self.save(start := start.model_copy(update={"setup": None}))
        return start

    def save(self, start: Start) -> None:
        (draft := self._start_file.with_suffix(".new")).write_text(start.model_dump_json(), "utf-8")
        draft.replace(self._start_file)

    async def snapshot(self) -> str:
        """The files as a tree. `git add` would run git, with the agent's settings, in a nested repository."""
        # Removals first, since a folder may have taken a file's place.
        gone = await git(
            self.folder, "diff-files", "-z", "--name-only", "--diff-filter=D", "--ignore-submodules"
        )
        await git(self.folder, "update-index", "--force-remove", "-z", "--stdin", stdin=gone)
        names = await git(self.folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        if nested := [name for name in names.split("\0") if name.endswith("/")]:
            raise Conflict(
                f"{nested[0]} is a git repository of its own. Remove its .git, or have git ignore it."
            )
        await git(self.folder, "update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=names)
        return await git(self.folder, "write-tree")

    async def commit(self, tree: str, message: str, author: str) -> str:
        head = await git(self.folder, "rev-parse", "HEAD")
        if tree == await git(self.folder, "rev-parse", "HEAD^{tree}"):
            return head
        commit = await repositories.commit_of(self.folder, tree, [head], message, author)
        await git(self.folder, "update-ref", "HEAD", commit, head)
        return commit

    async def changes(self, base: str, commit: str) -> str:
        return await repositories.diff(self._root, base, commit, f"--stat=100,70,{_STAT_FILES}")

    async def remove(self) -> None:
        """The branch stays. Raises `Conflict` rather than lose anything but files that git ignores."""
        if self.folder.exists():
            if await self.snapshot() != await git(self.folder, "rev-parse", "HEAD^{tree}"):
                raise Conflict(f"{self.folder} has uncommitted changes.")
            if not await git(self.folder, "branch", "--show-current"):
                raise Conflict(f"{self.folder} is on no branch, so its commits would be lost.")
            modules = await git(self.folder, "ls-files", "-z", "--format=%(objectmode) %(path)")
            for path in (line[7:] for line in modules.split("\0") if line.startswith("160000 ")):
                if any((self.folder / path).glob("*")):
                    raise Conflict(f"{self.folder / path} is a submodule that may hold uncommitted changes.")
            await git(self._root, "worktree", "remove", "--force", str(self.folder))
        await asyncio.to_thread(shutil.rmtree, self.place, ignore_errors=True)

    async def _first_commit(self, after: Sequence[str]) -> Start:
        base, conflicts = await repositories.base_of(self.repo), list[str]()
        unmerged = [commit for commit in after if not await repositories.is_within(self._root, commit, base)]
        # The base branch counts only where it already holds one of them.
        start, *others = unmerged if unmerged and len(unmerged) == len(after) else [base, *unmerged]
        for commit in others:
            if await repositories.is_within(self._root, start, commit):
                start = commit
            elif not await repositories.is_within(self._root, commit, start):
                tree, clashing = await repositories.merged(self._root, start, commit)
                message = "Merge the tasks that this one depends on"
                start = await repositories.commit_of(self._root, tree, [start, commit], message, "system")
                conflicts += clashing
        return Start(base=start, conflicts=tuple(dict.fromkeys(conflicts)))
