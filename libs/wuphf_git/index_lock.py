"""Git's own `index.lock`, held while commits land.

Without it, a person's git command could write the index at the same time as we do, and lose our entries.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from wuphf_domain.errors import Unavailable
from wuphf_git.repository import Repository

_MARK = b"wuphf wiki-writer\n"
# Programs that embed git are not found by name, but none of them holds the lock for this long.
_ABANDONED_AFTER_SECONDS = 5
_CHANGING_COMMANDS = {
    *("add", "am", "apply", "checkout", "cherry-pick", "clean", "commit", "merge", "mv", "pull", "rebase"),
    *("reset", "restore", "revert", "rm", "stash", "switch"),
}


@contextmanager
def index_locked(repository: Repository) -> Iterator[None]:
    """For the one writer only, which is why a lock with our mark can only be a dead writer's."""
    lock = repository.git_folder / "index.lock"
    with suppress(FileNotFoundError):
        if lock.read_bytes() == _MARK or is_abandoned(lock, repository):
            lock.unlink()
    try:
        with lock.open("xb") as file:
            file.write(_MARK)
    except FileExistsError:
        raise Unavailable(
            f"A git command is at work in {repository.root}; writes wait until it ends."
        ) from None
    try:
        yield
    finally:
        lock.unlink(missing_ok=True)


def is_abandoned(lock: Path, repository: Repository) -> bool:
    """Another's lock may stand for a commit whose editor is still open."""
    is_old = time.time() - lock.stat().st_mtime > _ABANDONED_AFTER_SECONDS
    return is_old and all("cat-file" in command for command in _git_commands(repository.root))


def is_being_changed(repository: Repository) -> bool:
    """Whether a person's git is at work. It holds no lock between steps, or while its editor is open."""
    return any(_CHANGING_COMMANDS.intersection(command) for command in _git_commands(repository.root))


def _git_commands(root: Path) -> Iterator[list[str]]:
    for process in psutil.process_iter():
        # It may have ended, or be another user's.
        with suppress(psutil.Error):
            if process.name() == "git":
                arguments = process.cmdline()
                if Path(process.cwd()).is_relative_to(root) or any(str(root) in each for each in arguments):
                    yield arguments
