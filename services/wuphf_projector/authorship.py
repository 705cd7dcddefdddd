"""Who wrote each file, and when. Git's log is read at the first question, and after that only what is new."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from wuphf_bus.bus import Bus
from wuphf_bus.requests import answer_questions
from wuphf_bus.service import together
from wuphf_domain.errors import Unavailable
from wuphf_domain.limits import FILE_BYTES
from wuphf_domain.office.roster import OWNER
from wuphf_domain.text import decode, mend
from wuphf_domain.wiki.addresses import actor_of
from wuphf_domain.wiki.archive import is_agent, may_archive
from wuphf_domain.wiki.paths import kind_of
from wuphf_domain.wiki.readership import AskLastWrite, AskUnedited, LastKnown, Touch, Unedited
from wuphf_git.adoption import is_ours
from wuphf_git.repository import Repository

_LATEST_SECOND = int(datetime(9999, 1, 1, tzinfo=UTC).timestamp())


async def answer_about_authors(bus: Bus, wiki: Path) -> None:
    authorship, one_at_a_time = Authorship(wiki), asyncio.Lock()

    async def last_write(question: AskLastWrite) -> LastKnown:
        async with one_at_a_time:
            return LastKnown(last_written=await asyncio.to_thread(authorship.last_write, question.path))

    async def unedited(question: AskUnedited) -> Unedited:
        async with one_at_a_time:
            return Unedited(versions=await asyncio.to_thread(authorship.unedited, question.since))

    await together(
        answer_questions(bus, "projector.last-write", AskLastWrite, last_write),
        answer_questions(bus, "projector.unedited", AskUnedited, unedited),
    )


class Authorship:
    """Its methods block."""

    def __init__(self, wiki: Path) -> None:
        self._wiki = wiki
        self._through: str | None = None
        self._last_writes: dict[str, Touch] = {}
        self._touched_by_people: set[str] = set()

    def last_write(self, path: str) -> Touch | None:
        with closing(self._open()) as repository:
            self._catch_up(repository)
        return self._last_writes.get(path)

    def unedited(self, since: datetime) -> dict[str, str]:
        """The version of each file that was last written before then, and is of a kind to be archived."""
        with closing(self._open()) as repository:
            files = repository.files(self._catch_up(repository))
            return {
                path: entry.blob
                for path, last in self._last_writes.items()
                if last.at < since
                and path not in self._touched_by_people
                and (entry := files.get(path))
                and entry.is_file
                and repository.size(entry.blob) <= FILE_BYTES
                and may_archive(path, decode(repository.content(entry.blob)), self._touched_by_people)
            }

    def _open(self) -> Repository:
        if not is_ours(self._wiki):
            raise Unavailable("The wiki is being opened.")
        return Repository(self._wiki)

    def _catch_up(self, repository: Repository) -> str:
        if (head := repository.head()) is None:
            raise Unavailable("The wiki has no commit yet.")
        if head != self._through:
            if not (self._through and repository.contains(head, self._through)):
                self._through, self._last_writes, self._touched_by_people = None, {}, set()
            for touch, paths in _commits(repository, self._through, head):
                documents = [path for path in paths if path == mend(path) and kind_of(path)]
                self._last_writes.update(dict.fromkeys(documents, touch))
                if not is_agent(touch.by):
                    self._touched_by_people.update(documents)
            self._through = head
        return head


def _commits(repository: Repository, after: str | None, head: str) -> Iterator[tuple[Touch, list[str]]]:
    """Oldest first. What a merge brings in counts as written by whoever merged."""
    is_shallow = (repository.shared_folder / "shallow").exists()
    paths = ("--first-parent", "--diff-merges=first-parent", "--name-only", "--no-renames")
    # No path is empty or absolute, so a field that starts with a slash starts a commit.
    layout = "--format=/%ct%n%ae%n%P"
    log = repository.run(
        "log", "-z", "--reverse", layout, *paths, f"{after}..{head}" if after else head, "--"
    )
    for record in f"\0{os.fsdecode(log)}".split("\0/")[1:]:
        header, _, changed = record.partition("\0")
        seconds, email, parents = header.split("\n")
        # A shallow clone's first commit seems to have written all that came before it.
        author = actor_of(email) if parents or not is_shallow else OWNER
        at = datetime.fromtimestamp(min(int(seconds or 0), _LATEST_SECOND), UTC)
        yield Touch(by=author, at=at), changed.removeprefix("\n").split("\0")
