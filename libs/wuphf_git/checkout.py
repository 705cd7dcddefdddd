"""Landing commits on the branch, then in the work tree and the index, so that a crash loses none of it."""

import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from git import GitCommandError

from wuphf_domain.errors import Conflict, Unavailable
from wuphf_domain.text import one_line
from wuphf_domain.wiki.hand_edits import describe_changes
from wuphf_domain.wiki.writes import version_of
from wuphf_git.commits import STAGING_REF, Author, Commit, stage
from wuphf_git.index_lock import index_locked, is_abandoned
from wuphf_git.repository import Difference, Repository
from wuphf_git.status import Status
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
# Objects are spread evenly over 256 folders, so this many in one are about 5,000 in all.
_MOST_LOOSE_IN_A_FOLDER = 20
_FILES_ARE_AHEAD = "by-hand"


class Checkout:
    """For the one writer only. Every method that changes anything must be called inside `held`."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._own = repository.git_folder / OWN_FOLDER
        self.work_tree = WorkTree(repository, self._own)
        self.status = Status(repository, self._own)
        # Holds the old and the new commit from before the branch moves until the files have followed.
        self._unfinished = self._own / "unfinished"
        self._has_graph = False
        self._packs_seen: int | None = None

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

    def land(
        self, parent: str | None, commits: Sequence[Commit], differences: Sequence[Difference] | None = None
    ) -> list[str]:
        """A caller that knows what the commits change, all together, saves asking git."""
        ids = stage(self.repository, parent, commits)
        sync_folder(self.repository.shared_folder / "objects" / "pack")
        self._mark_unfinished(parent or _NO_COMMIT, ids[-1])
        self._move_branch(parent, ids[-1])
        contents = (file.content for commit in commits for file in commit.files.values() if file)
        if differences is None:
            differences = self.repository.differences(parent, ids[-1])
        self._finish(differences, {version_of(content): content for content in contents})
        return ids

    def move(self, old: str, new: str) -> None:
        """To a commit that is already stored, and need not descend from the old one."""
        self._has_graph = False
        self._mark_unfinished(old, new)
        self._move_branch(old, new)
        self._finish(self.repository.differences(old, new))

    def staged(self, head: str) -> set[str]:
        listing = self.repository.run("diff-index", "--cached", "--name-only", "-z", head, "--")
        return set(os.fsdecode(listing).split("\0")[:-1])

    def check_unstaged(self, head: str) -> None:
        if self.staged(head):
            raise Conflict(f"The wiki at {self.repository.root} has staged changes. Commit them, then purge.")

    def commit_files(self, parent: str, author: Author, paths: Collection[str]) -> str:
        """Commit these files as they are on disk, and nothing that is staged. Return the head.

        No file is written, so the person may go on saving meanwhile.
        """
        repository, tree = self.repository, self._tree_with(parent, paths)
        if not (differences := repository.differences(parent, tree)):
            return parent
        changes = ((path, old and old.blob, new and new.blob) for path, old, new in differences)
        subject = Commit(author, f"human: {describe_changes(changes)}", {}).message
        identity = ("-c", f"user.name={one_line(author.name)}", "-c", f"user.email={one_line(author.email)}")
        made = repository.run(
            *identity, "commit-tree", "--no-gpg-sign", "-p", parent, tree, stdin=subject.encode()
        )
        commit = made.decode().strip()
        self._mark_unfinished(parent, commit, _FILES_ARE_AHEAD)
        self._move_branch(parent, commit)
        self._finish_index(differences)
        return commit

    def repack_if_needed(self) -> None:
        """Each landing adds a pack, and each edit by hand some loose objects. This needs no lock."""
        objects = self.repository.shared_folder / "objects"
        packs, loose = (len(list(objects.glob(pattern))) for pattern in ("pack/*.pack", "17/*"))
        # While writes are coming in, the processor is theirs.
        most_packs = _MOST_PACKS if self._packs_seen in (None, packs) else 5 * _MOST_PACKS
        self._packs_seen, is_untidy = packs, packs > most_packs or loose > _MOST_LOOSE_IN_A_FOLDER
        if is_untidy:
            self.repository.run("-c", "pack.threads=1", "repack", "-d", "-n", "--quiet", "--geometric=2")
        if is_untidy or not self._has_graph:
            self._has_graph = True
            self._extend_graph()

    def _extend_graph(self) -> None:
        """With it, a page's history skips the commits that left the page alone without opening them."""
        lock = self.repository.shared_folder / "objects/info/commit-graphs/commit-graph-chain.lock"
        with suppress(FileNotFoundError):
            if is_abandoned(lock, self.repository):
                lock.unlink()
        self.repository.run("commit-graph", "write", "--reachable", "--split", "--changed-paths")

    def _tree_with(self, parent: str, paths: Collection[str]) -> str:
        index = self._own / "index"
        index.unlink(missing_ok=True)
        run = partial(self.repository.run, GIT_INDEX_FILE=str(index))
        run("read-tree", parent)
        present = set(filter(self.work_tree.has_file, paths))
        if gone := set(paths) - present:
            run("update-index", "--force-remove", "-z", "--stdin", stdin=_listing(gone))
        if present:
            # As "big" files they share one pack. Loose, each would be synced by itself.
            adding = ("-c", "core.bigFileThreshold=1", "update-index", "--add", "--remove", "--replace")
            run(*adding, "-z", "--stdin", stdin=_listing(present))
            sync_folder(self.repository.shared_folder / "objects" / "pack")
        return run("write-tree").decode().strip()

    def _mark_unfinished(self, *words: str) -> None:
        write_durably(self._unfinished, " ".join(words).encode())
        sync_folder(self._own)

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
        old, _, rest = self._unfinished.read_text().partition(" ")
        new, _, kind = rest.partition(" ")
        if (head := self.repository.head()) and new and self.repository.contains(head, new):
            if kind == _FILES_ARE_AHEAD:
                self._finish_index(self.repository.differences(old, new))
            else:
                self._finish(self.repository.differences(None if old == _NO_COMMIT else old, new))
        self._unfinished.unlink(missing_ok=True)

    def _finish(self, differences: Sequence[Difference], known: Mapping[str, bytes] = {}) -> None:
        self.work_tree.advance(differences, known)
        self._finish_index(differences)

    def _finish_index(self, differences: Iterable[Difference]) -> None:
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


def _listing(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(f"{path}\0") for path in sorted(paths))


def _index_entry(difference: Difference) -> bytes:
    mode, blob = difference.new or ("0", _NO_COMMIT)
    return os.fsencode(f"{mode} {blob}\t{difference.path}\0")
