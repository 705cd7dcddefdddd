"""A repository's whole history as one pack, and a new repository from that."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

import git

from wuphf_domain.backups import WikiRefs
from wuphf_domain.errors import Invalid, Unavailable
from wuphf_domain.text import one_line
from wuphf_git.adoption import adopt
from wuphf_git.commits import STAGING_REF
from wuphf_git.repository import Repository

_CHUNK = 1024 * 1024


def refs_of(root: Path) -> WikiRefs:
    try:
        repository = Repository(root)
        listing = repository.line("for-each-ref", "--format=%(refname) %(objectname)")
        branch = repository.branch()
    except (git.GitError, OSError, ValueError) as error:
        raise Invalid(
            f"The wiki at {root} cannot be read: {type(error).__name__}: {one_line(str(error))}"
        ) from None
    refs = dict(line.split() for line in listing.splitlines())
    refs.pop(STAGING_REF, None)
    if branch is None or branch not in refs:
        raise Invalid(f"The wiki at {root} is not on a branch that has a commit. `git switch` to one.")
    shallow = repository.shared_folder / "shallow"
    return WikiRefs(
        branch=branch, refs=refs, shallow=tuple(shallow.read_text().split()) if shallow.exists() else ()
    )


def pack(root: Path, wiki: WikiRefs) -> Iterator[bytes]:
    """It takes no lock. A repack or a purge may make it fail, but never makes it wrong."""
    command = [
        "git",
        "-c",
        "pack.threads=1",
        "pack-objects",
        "--revs",
        "--stdout",
        "--delta-base-offset",
        "-q",
    ]
    with tempfile.TemporaryFile() as wanted, tempfile.TemporaryFile() as errors:
        wanted.write("".join(f"{tip}\n" for tip in wiki.refs.values()).encode())
        wanted.seek(0)
        with subprocess.Popen(
            command, cwd=root, stdin=wanted, stdout=subprocess.PIPE, stderr=errors
        ) as packer:
            assert packer.stdout
            while chunk := packer.stdout.read(_CHUNK):
                yield chunk
        if packer.returncode:
            errors.seek(0)
            raise Unavailable(f"The wiki at {root} cannot be copied: {one_line(os.fsdecode(errors.read()))}")


def unpack(source: IO[bytes], wiki: WikiRefs, root: Path) -> None:
    repository = adopt(root)
    if wiki.shallow:
        (repository.git_folder / "shallow").write_text("".join(f"{end}\n" for end in wiki.shallow))
    packed = repository.git_folder / "objects" / "pack" / "pack-restored.pack"
    with packed.open("wb") as file:
        shutil.copyfileobj(source, file, _CHUNK)
    try:
        repository.run("index-pack", str(packed))
        creations = "".join(f"create {name} {tip}\n" for name, tip in wiki.refs.items())
        repository.run("update-ref", "--stdin", stdin=os.fsencode(creations))
        repository.run("fsck", "--connectivity-only", "--no-dangling")
        check_out(repository, wiki.branch)
    except git.GitCommandError as error:
        raise Invalid(f"The wiki cannot be restored: {one_line(error.stderr)}") from None
    finally:
        repository.close()


def check_out(repository: Repository, branch: str) -> None:
    """The files get their commit's time, so that none passes for a later edit."""
    repository.run("symbolic-ref", "HEAD", branch)
    repository.run("read-tree", "--reset", "-u", branch)
    at = committed_at(repository)
    for path in repository.files(branch):
        with suppress(FileNotFoundError):
            os.utime(repository.root / path, (at, at), follow_symlinks=False)
    repository.run("update-index", "-q", "--refresh", check=False)


def committed_at(repository: Repository) -> int:
    return int(repository.line("log", "-1", "--format=%ct", "HEAD", "--"))
