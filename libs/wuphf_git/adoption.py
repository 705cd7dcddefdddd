"""Making a wiki, or taking over a folder that is already there."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import git

from wuphf_domain.errors import Invalid
from wuphf_git.checkout import OWN_FOLDER
from wuphf_git.repository import Repository


def is_ours(root: Path) -> bool:
    return (root / ".git").exists() and Path(git.Repo(root).git_dir, OWN_FOLDER).is_dir()


def keep_copy(root: Path) -> Path | None:
    """Copy a folder that is not yet ours, history and all, and say where to. An empty one needs no copy."""
    if not root.exists() or not any(root.iterdir()) or is_ours(root):
        return None
    partial = root.with_name(f"{root.name}.partial-copy")
    shutil.rmtree(partial, ignore_errors=True)
    # A running file-system monitor keeps a socket there, which cannot be copied.
    shutil.copytree(root, partial, symlinks=True, ignore=shutil.ignore_patterns("fsmonitor--daemon*"))
    return partial.rename(root.with_name(f"{root.name}.before-wuphf-{datetime.now(UTC):%Y%m%d-%H%M%S}"))


def adopt(root: Path) -> Repository:
    if not (root / ".git").exists():
        git.Repo.init(root, mkdir=True, initial_branch="main")
    repository = Repository(root)
    if repository.line("rev-parse", "--show-object-format") != "sha1":
        raise Invalid(f"The wiki at {root} is a SHA-256 repository, which the office cannot use.")
    (repository.git_folder / OWN_FOLDER).mkdir(exist_ok=True)
    return repository
