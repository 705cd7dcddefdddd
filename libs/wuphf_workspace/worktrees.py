"""A task's worktree and branch."""

import asyncio
import glob
import os
import shutil
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import AsyncFileLock

from wuphf_domain.errors import Conflict
from wuphf_domain.ids import derive_id
from wuphf_domain.payloads import Value
from wuphf_domain.text import mend
from wuphf_domain.work.coding import Repo
from wuphf_workspace import repositories
from wuphf_workspace.commands import git
from wuphf_workspace.filters import confined_filters
from wuphf_workspace.sandbox import Sandbox

_STAT_FILES = 40


class Start(Value):
    """How the worktree began. It is kept beside it, out of the sandbox's reach."""

    base: str
    # Where its dependencies disagree.
    conflicts: tuple[str, ...] = ()
    is_set_up: bool = False
    # Files and folders that the set-up made and git does not ignore. They are never committed.
    made: tuple[str, ...] = ()


@dataclass(frozen=True)
class Worktree:
    repo: Repo
    # Holds the worktree, its sandbox's home, and how it began.
    place: Path
    sandbox: Sandbox
    # For each git command in it.
    variables: Mapping[str, str]

    @classmethod
    async def at(cls, repo: Repo, place: Path, hidden: Sequence[Path], *, is_enforced: bool) -> Self:
        root = Path(repo.path)
        objects = await git(root, "rev-parse", "--path-format=absolute", "--git-common-dir")
        sandbox = Sandbox(
            folder=place / repo.name,
            home=place / ".home",
            readable=[Path(path) for path in (objects, *repo.readable)],
            hidden=hidden,
            has_network=repo.network,
            is_enforced=is_enforced,
        )
        return cls(repo, place, sandbox, await confined_filters(root, sandbox) if is_enforced else {})

    @property
    def folder(self) -> Path:
        return self.sandbox.folder

    @property
    def _root(self) -> Path:
        return Path(self.repo.path)

    @property
    def _start_file(self) -> Path:
        return self.place / ".start.json"

    @property
    def _stamps_file(self) -> Path:
        """How the set-up left each file that it made. Apart from the start, since they can be very many."""
        return self.place / ".stamps"

    @asynccontextmanager
    async def held(self, seconds: float = -1) -> AsyncIterator[None]:
        """A new owner waits here until the last one's turn is over. Raises `TimeoutError`."""
        self.place.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        async with AsyncFileLock(self.place.with_name(f".{self.place.name}.lock"), timeout=seconds):
            yield

    async def open(self, branch: str, after: Sequence[str]) -> Start:
        """From the base branch, or else from the commits of the tasks that it depends on."""
        self.sandbox.home.mkdir(parents=True, exist_ok=True)
        if (start := self._start()) is None:
            start = await self._first_commit(after)
            # Its last worktree was pruned, and the base branch may have moved on since.
            if head := await repositories.tip(self._root, branch):
                start = Start(base=await git(self._root, "merge-base", start.base, head))
            self._save(start)
        if not (self.folder / ".git").exists():
            if await repositories.tip(self._root, branch) is None:
                await git(self._root, "update-ref", f"refs/heads/{branch}", start.base, "")
            # Twice forced: a folder that someone has deleted is still registered.
            await git(
                self._root,
                "worktree",
                "add",
                "--force",
                "--force",
                str(self.folder),
                branch,
                variables=self.variables,
            )
            self._save(start := start.model_copy(update={"is_set_up": False}))
        return start

    async def mark_set_up(self, start: Start) -> Start:
        made = await self._git("ls-files", "-z", "--others", "--exclude-standard", "--directory")
        self._stamps_file.write_text("\n".join(await self._untracked()), "ascii")
        self._save(
            start := start.model_copy(update={"is_set_up": True, "made": tuple(made.split("\0")[:-1])})
        )
        return start

    def _start(self) -> Start | None:
        return Start.model_validate_json(self._start_file.read_bytes()) if self._start_file.exists() else None

    def _save(self, start: Start) -> None:
        (draft := self._start_file.with_suffix(".new")).write_text(start.model_dump_json(), "utf-8")
        draft.replace(self._start_file)

    async def snapshot(self) -> str:
        """The files as a tree. `git add` would run git, with the agent's settings, in a nested repository."""
        # Removals first, since a folder may have taken a file's place.
        gone = await self._git("diff-files", "-z", "--name-only", "--diff-filter=D", "--ignore-submodules")
        await self._git("update-index", "--force-remove", "-z", "--stdin", stdin=gone)
        made = start.made if (start := self._start()) else ()
        left_out = [f"--exclude=/{glob.escape(path)}" for path in made]
        names = await self._git("ls-files", "-z", "--cached", "--others", "--exclude-standard", *left_out)
        if nested := [name for name in names.split("\0") if name.endswith("/")]:
            raise Conflict(
                f"{nested[0]} is a git repository of its own. Remove its .git, or have git ignore it."
            )
        # What a sparse checkout leaves out has not been deleted.
        options = ("--add", "--remove", "--replace", "--ignore-skip-worktree-entries")
        await self._git("update-index", *options, "-z", "--stdin", stdin=names)
        return await self._git("write-tree")

    async def commit(self, tree: str, message: str, author: str) -> str:
        head = await self._git("rev-parse", "HEAD")
        if tree == await self._git("rev-parse", "HEAD^{tree}"):
            return head
        commit = await repositories.commit_of(self.folder, tree, [head], message, author)
        await self._git("update-ref", "HEAD", commit, head)
        return commit

    async def check_resolved(self, tree: str, files: Sequence[str]) -> None:
        for file in files:
            if "\n<<<<<<< " in "\n" + await git(
                self._root, "cat-file", "blob", f"{tree}:{file}", tolerated=[128]
            ):
                raise Conflict(
                    f"{file} still has conflict markers. Resolve them, and complete the task again."
                )

    async def changes(self, base: str, commit: str) -> str:
        return await repositories.diff(self._root, base, commit, f"--stat=100,70,{_STAT_FILES}")

    async def remove(self) -> None:
        """The branch stays. Raises `Conflict` rather than lose work that is not committed."""
        if self.folder.exists():
            if await self.snapshot() != await self._git("rev-parse", "HEAD^{tree}"):
                raise Conflict(f"{self.folder} has uncommitted changes.")
            if changed := await self._changed_since_set_up():
                raise Conflict(
                    f"{mend(str(changed))} is not as the set-up left it, and no commit holds it. "
                    "Move or delete it."
                )
            if not await self._git("branch", "--show-current"):
                raise Conflict(f"{self.folder} is on no branch, so its commits would be lost.")
            modules = await self._git("ls-files", "-z", "--format=%(objectmode) %(path)")
            for path in (line[7:] for line in modules.split("\0") if line.startswith("160000 ")):
                if any((self.folder / path).glob("*")):
                    raise Conflict(f"{self.folder / path} is a submodule that may hold uncommitted changes.")
            await git(self._root, "worktree", "remove", "--force", str(self.folder))
        await asyncio.to_thread(shutil.rmtree, self.place, ignore_errors=True)

    async def _changed_since_set_up(self) -> Path | None:
        """After a snapshot, all that is still untracked lies in what the set-up made."""
        known = set(self._stamps_file.read_text("ascii").split() if self._stamps_file.exists() else ())
        return next((path for stamp, path in (await self._untracked()).items() if stamp not in known), None)

    async def _untracked(self) -> dict[str, Path]:
        """The files that git neither tracks nor ignores, by their stamps."""
        names = await self._git("ls-files", "-z", "--others", "--exclude-standard")
        return await asyncio.to_thread(_stamped, self.folder, names.split("\0")[:-1])

    async def _git(self, *arguments: str, stdin: str = "") -> str:
        return await git(self.folder, *arguments, stdin=stdin, variables=self.variables)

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


def _stamped(folder: Path, names: Iterable[str]) -> dict[str, Path]:
    """No file is opened. Any write moves its ctime, which no program can set back."""
    stamped = {}
    for path in (file for name in names for file in _files_at(folder / name)):
        with suppress(FileNotFoundError):
            stat = path.lstat()
            stamped[derive_id(str(path.relative_to(folder)), stat.st_size, stat.st_ctime_ns)] = path
    return stamped


def _files_at(path: Path) -> Iterator[Path]:
    """Git lists a nested repository as one folder. Its .git counts too, since it may hold commits."""
    if path.is_symlink() or not path.is_dir():
        yield path
        return
    for parent, folders, files in os.walk(path):
        yield from (Path(parent, name) for name in files)
        yield from filter(Path.is_symlink, (Path(parent, name) for name in folders))
