"""A new repository from the mirror, in the place of one that is damaged or lost. Nothing is deleted."""

import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from git import GitCommandError

from wuphf_domain.errors import Conflict, Invalid, Refusal
from wuphf_domain.text import one_line
from wuphf_domain.wiki.mirrors import Mirror
from wuphf_domain.wiki.writes import version_of
from wuphf_git.adoption import adopt
from wuphf_git.checkout import OWN_FOLDER
from wuphf_git.packing import check_out, committed_at
from wuphf_git.remotes import Remote
from wuphf_git.repository import Repository
from wuphf_git.work_tree import WorkTree


@dataclass(frozen=True)
class Recovered:
    head: str
    # Files that are newer than the mirror. The writer commits them when it starts.
    kept: list[str]
    set_aside: Path | None


async def recover(root: Path, mirror: Mirror) -> Recovered:
    """No writer may be running."""
    branches = await Remote(mirror).branches()
    branch = _branch_to_take(root, branches, mirror)
    if _is_sound_and_holds(root, branches[branch]):
        raise Conflict(f"Git finds no damage in {root}, and the mirror has nothing that it lacks.")
    draft = root.with_name(f".{root.name}.recovering")
    shutil.rmtree(draft, ignore_errors=True)
    try:
        repository = adopt(draft)
        await Remote(mirror, repository.git_folder).fetch(branch)
        check_out(repository, branch)
        _check_purged_too(root, repository)
        recovered = Recovered(str(repository.head()), _keep_newer(root, repository), _set_aside(root))
        repository.close()
        draft.rename(root)
    except GitCommandError as error:
        raise Invalid(f"The mirror's files cannot be checked out: {one_line(error.stderr)}") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return recovered


def _branch_to_take(root: Path, branches: Mapping[str, str], mirror: Mirror) -> str:
    own = ""
    with suppress(OSError, ValueError):
        own = (root / ".git" / "HEAD").read_text().removeprefix("ref:").strip()
    for branch in (own, "refs/heads/main", "refs/heads/master", *(branches if len(branches) == 1 else ())):
        if branch in branches:
            return branch
    raise Invalid(f"The mirror at {mirror.shown} has no branch of the wiki.")


def _is_sound_and_holds(root: Path, commit: str) -> bool:
    # Named, or git would find a repository further up.
    git = ("git", f"--git-dir={root / '.git'}", f"--work-tree={root}", "-c", "core.fsmonitor=false")
    checks = (("merge-base", "--is-ancestor", commit, "HEAD"), ("fsck", "--no-dangling"), ("ls-files",))
    return all(
        subprocess.run([*git, *check], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).returncode == 0
        for check in checks
    )


def _check_purged_too(old: Path, new: Repository) -> None:
    mark = old / ".git" / OWN_FOLDER / "purged"
    if mark.is_file() and (purge := mark.read_text().strip()) and not new.contains("HEAD", purge):
        raise Conflict(
            "The mirror has missed a purge, and would bring back what was erased. "
            f"To recover all the same, delete {mark}, and purge again afterwards."
        )


def _committed_in(root: Path) -> set[tuple[str, str]]:
    """Paths with their blobs, as far as git can still list them."""
    listing = subprocess.run(
        ["git", f"--git-dir={root / '.git'}", "ls-tree", "-rz", "HEAD"], capture_output=True
    )
    rows = (row.split("\t", 1) for row in os.fsdecode(listing.stdout).split("\0")[:-1])
    return {(path, details.split()[2]) for details, path in rows}


def _keep_newer(old: Path, new: Repository) -> list[str]:
    """Those that were written since the mirror's last commit, or that neither side has ever committed."""
    mirrored, since, kept = new.files("HEAD"), committed_at(new), []
    work_tree, committed = WorkTree(new, new.git_folder), _committed_in(old)
    for path in _files_in(old):
        file, entry = old / path, mirrored.get(path)
        # One that cannot be read, or whose name is now a folder's, stays with the damaged repository.
        with suppress(OSError, Refusal):
            content = os.fsencode(file.readlink()) if file.is_symlink() else file.read_bytes()
            blob = version_of(content)
            # A power cut leaves files empty, or full of zeros.
            if entry and (entry.blob == blob or not content.strip(b"\0")):
                continue
            # One that was committed before then, and that the mirror lacks, has been purged from it.
            is_unknown = (path, blob) not in committed and not (
                new.has_blob(blob) and _has_held(new, path, blob)
            )
            if file.lstat().st_mtime > since or is_unknown:
                work_tree.check_writable(path)
                (new.root / path).parent.mkdir(parents=True, exist_ok=True)
                (new.root / path).unlink(missing_ok=True)
                # Without its old time: git takes a file of the checkout's size and second for unchanged.
                shutil.copy(file, new.root / path, follow_symlinks=False)
                kept.append(path)
    return sorted(kept)


def _has_held(repository: Repository, path: str, blob: str) -> bool:
    return bool(repository.log("--max-count=1", f"--find-object={blob}", "HEAD", touching=[path]))


def _files_in(root: Path) -> Iterator[str]:
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name != ".git"]
        for path in (Path(folder, name) for name in (*folders, *names) if name != ".git"):
            if path.is_symlink() or path.is_file():
                yield str(path.relative_to(root))


def _set_aside(root: Path) -> Path | None:
    if not root.exists():
        return None
    return root.rename(root.with_name(f"{root.name}.damaged-{datetime.now(UTC):%Y%m%d-%H%M%S}"))
