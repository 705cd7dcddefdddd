"""What commits did to files, newest first."""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from wuphf_git.commits import Author
from wuphf_git.repository import Difference, Repository, parse_difference

# No path is empty or absolute, so a field that starts with a slash starts a commit.
_LAYOUT = "--format=/%H%n%at%n%an%n%ae%n%s"
_LOG = ("log", "-z", "--raw", "--no-abbrev", "--no-renames", "--diff-merges=first-parent", _LAYOUT)
# Beyond this many files that came or went in one commit, only a rename with no edit is recognised.
_RENAME_CANDIDATES = 200
_LAST_SECOND = datetime(9999, 1, 1, tzinfo=UTC).timestamp()


@dataclass(frozen=True)
class PastCommit:
    id: str
    author: Author
    time: datetime
    subject: str
    differences: list[Difference]


class FileRevision(NamedTuple):
    commit: PastCommit
    difference: Difference


def recent_commits(repository: Repository, start: str, skip: int, limit: int) -> list[PastCommit]:
    """The branch's own line. A merge stands for all that it brought in."""
    return _log(repository, start, "--first-parent", f"--skip={skip}", f"--max-count={limit}")


def file_revisions(repository: Repository, start: str, path: str, limit: int) -> Iterator[FileRevision]:
    """Through renames. Not by `--follow`, which takes a page that merely resembles another for its copy."""
    commits = _log(repository, start, f"--max-count={limit}", path=path)
    for count, commit in enumerate(commits, start=1):
        for difference in (each for each in commit.differences if each.path == path):
            yield FileRevision(commit, difference)
            if difference.old is None and (former := _former_path(repository, commit.id, path)):
                yield from file_revisions(repository, f"{commit.id}^", former, limit - count)
                return


def unified_diff(repository: Repository, old: str, new: str) -> str:
    """The hunks that lead from one text to the other."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (("old", old), ("new", new)):
            Path(folder, name).write_bytes(text.encode())
        plainly = ("--no-index", "--no-color", "--no-ext-diff", "--no-textconv", "--text", "--unified=3")
        output = repository.run("-C", folder, "diff", *plainly, "old", "new", check=False)
    _, start, hunks = output.decode(errors="replace").partition("\n@@")
    return start.lstrip() + hunks


def _log(repository: Repository, start: str, *options: str, path: str | None = None) -> list[PastCommit]:
    only = [f":(literal){path}"] if path else []
    output = repository.run(*_LOG, *options, "--end-of-options", start, "--", *only)
    return [_past_commit(record) for record in f"\0{os.fsdecode(output)}".split("\0/")[1:]]


def _past_commit(record: str) -> PastCommit:
    header, *fields = record.removesuffix("\0").split("\0")
    commit, seconds, name, email, subject = header.split("\n", 4)
    time = datetime.fromtimestamp(min(int(seconds or 0), _LAST_SECOND), UTC)
    pairs = zip(fields[0::2], fields[1::2], strict=False)
    differences = [parse_difference(details.lstrip(), path) for details, path in pairs]
    return PastCommit(commit, Author(name, email), time, subject, differences)


def _former_path(repository: Repository, commit: str, path: str) -> str | None:
    renames = ("--find-renames", f"-l{_RENAME_CANDIDATES}", "--diff-filter=R", "--diff-merges=first-parent")
    output = repository.run("diff-tree", "-r", "-z", "--name-status", "--no-commit-id", *renames, commit)
    fields = os.fsdecode(output).split("\0")
    return dict(zip(fields[2::3], fields[1::3], strict=False)).get(path)
