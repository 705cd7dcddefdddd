"""Landing commits on the branch, then in the work tree and the index, so that a crash loses none of it."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from git import GitCommandError

from wuphf_domain.errors import Unavailable
from wuphf_git.commits import STAGING_REF, Author, Commit, stage
from wuphf_git.index_lock import index_locked, is_abandoned
from wuphf_git.repository import Difference, Repository
from wuphf_git.work_tree import WorkTree, sync_folder, write_durably

OWN_FOLDER = "wuphf"
_OPERATIONS = {
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
}
_NO_COMMIT = "0" * 40
_MOST_PACKS = 40
# Editors' own files, which may hold a plug-in's keys.
_NOT_KNOWLEDGE = [
    f":(exclude,glob)**/{name}"
    for name in (".obsidian/**", ".vscode/**", ".idea/**", ".trash/**", ".DS_Store", ".*.sw?", ".#*", "*~")
]


class Checkout:
    """For the one writer only. Every method that changes anything must be called inside `held`."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._own = repository.git_folder / OWN_FOLDER
        self.work_tree = WorkTree(repository, self._own)
        # Holds the old and the new commit from before the branch moves until the files have followed.
        self._unfinished = self._own / "unfinished"

    @property
    def is_in_place(self) -> bool:
        """False once the folder has been removed, or swapped for another wiki."""
        return self._own.is_dir()

    def obstacle(self) -> str | None:
        """What a person has begun that commits must not cut across."""
        root = self.repository.root
        for name, operation in _OPERATIONS.items():
            if (self.repository.git_folder / name).exists():
                return (
                    f"A git {operation} is under way in {root}; writes wait until it is finished or aborted."
                )
        if self.repository.branch() is None:
            return f"{root} is on no branch; writes wait until you `git switch` to one."
        return None

    @contextmanager
    def held(self) -> Iterator[None]:
        with index_locked(self.repository):
            if obstacle := self.obstacle():
                raise Unavailable(obstacle)
            self._remove_dead_locks()
            # First, or files that a crash left behind their commit would look like a person's edits.
            self._finish_interrupted()
            yield

    def land(self, parent: str | None, commits: Sequence[Commit]) -> list[str]:
        ids = stage(self.repository, parent, commits)
        sync_folder(self.repository.shared_folder / "objects" / "pack")
        write_durably(self._unfinished, f"{parent or _NO_COMMIT} {ids[-1]}".encode())
        sync_folder(self._own)
        self._move_branch(parent, ids[-1])
        self._finish(parent, ids[-1])
        return ids

    def commit_everything(self, author: Author, subject: str) -> None:
        """Commit whatever a person has left in the work tree, as `git add -A; git commit` would."""
        repository, head = self.repository, str(self.repository.head())
        with self._next_index() as index:
            repository.run(
                "add",
                "--all",
                "--ignore-errors",
                "--",
                ".",
                *_NOT_KNOWLEDGE,
                check=False,
                GIT_INDEX_FILE=index,
            )
            tree = repository.run("write-tree", GIT_INDEX_FILE=index).decode().strip()
            if tree != repository.line("rev-parse", f"{head}^{{tree}}"):
                identity = ("-c", f"user.name={author.name}", "-c", f"user.email={author.email}")
                commit = repository.line(
                    *identity, "commit-tree", "--no-gpg-sign", "-p", head, "-m", subject, tree
                )
                self._move_branch(head, commit)

    def repack_if_needed(self) -> None:
        """Each landing adds a pack. This needs no lock."""
        if len(list((self.repository.shared_folder / "objects" / "pack").glob("*.pack"))) > _MOST_PACKS:
            self.repository.run("-c", "pack.threads=1", "repack", "-d", "-n", "--quiet", "--geometric=2")

    def _move_branch(self, old: str | None, new: str) -> None:
        """Only this success makes a commit count: fast-import prints an id even for a branch it refuses."""
        branch = str(self.repository.branch())
        try:
            self.repository.run("update-ref", "-m", "wuphf", branch, new, old or _NO_COMMIT)
        except GitCommandError as error:
            raise Unavailable(f"Git did not move {branch}: {error.stderr.strip()}") from None
        sync_folder((self.repository.shared_folder / branch).parent)

    def _finish_interrupted(self) -> None:
        if not self._unfinished.exists():
            return
        old, _, new = self._unfinished.read_text().partition(" ")
        if (head := self.repository.head()) and new and self.repository.contains(head, new):
            self._finish(None if old == _NO_COMMIT else old, new)
        self._unfinished.unlink(missing_ok=True)

    def _finish(self, old: str | None, new: str) -> None:
        differences = self.repository.differences(old, new)
        self.work_tree.advance(differences)
        with self._next_index() as index:
            entries = b"".join(map(_index_entry, differences))
            self.repository.run("update-index", "-z", "--index-info", stdin=entries, GIT_INDEX_FILE=index)
        self._unfinished.unlink()

    @contextmanager
    def _next_index(self) -> Iterator[str]:
        """A copy of the index, which then replaces it. Git will not touch the real one: we hold its lock."""
        index, copy = self.repository.git_folder / "index", self._own / "index"
        copy.unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            # With its time, by which git tells whether it can trust the files' times.
            shutil.copy2(index, copy)
        yield str(copy)
        with suppress(FileNotFoundError):
            copy.replace(index)

    def _remove_dead_locks(self) -> None:
        """Those of git commands that were killed with their writer."""
        shared = self.repository.shared_folder
        for own_lock in (self._own / "index.lock", shared / f"{STAGING_REF}.lock"):
            own_lock.unlink(missing_ok=True)
        for lock in (
            self.repository.git_folder / "HEAD.lock",
            Path(shared, f"{self.repository.branch()}.lock"),
        ):
            with suppress(FileNotFoundError):
                if is_abandoned(lock, self.repository):
                    lock.unlink()


def _index_entry(difference: Difference) -> bytes:
    mode, blob = difference.new or ("0", _NO_COMMIT)
    return os.fsencode(f"{mode} {blob}\t{difference.path}\0")
