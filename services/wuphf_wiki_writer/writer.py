"""A group of writes becomes a commit each, landed together. A refused one holds back no other."""

import logging
import re
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TypeVar

from git import GitCommandError

from wuphf_domain.errors import Conflict, KeyReused, Refusal, Unavailable
from wuphf_domain.ids import derive_id
from wuphf_domain.learning.admission import check_admission
from wuphf_domain.learning.library import LibraryCommand
from wuphf_domain.memory.editing import MemoryCommand
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.text import one_line
from wuphf_domain.wiki.paths import check_path
from wuphf_domain.wiki.writes import Receipt, WikiWork, WikiWrite
from wuphf_git.checkout import Checkout
from wuphf_git.commits import Commit
from wuphf_git.repository import Logged
from wuphf_wiki_writer.authors import Authors
from wuphf_wiki_writer.draft import Draft
from wuphf_wiki_writer.ledger import (
    CAUSATION_ID,
    CORRELATION_ID,
    DRAWN_FROM,
    REQUEST_DIGEST,
    WRITE_ID,
    Ledger,
    result_trailer,
)
from wuphf_wiki_writer.restoring import restorations
from wuphf_wiki_writer.skill_notes import SkillNotes

log = logging.getLogger(__name__)

T = TypeVar("T")
Outcome = Receipt | Refusal

_DISK_TROUBLE = re.compile("No space left|Out of diskspace|quota exceeded|Read-only file|Permission denied")


@dataclass(frozen=True)
class Submitted:
    id: str
    correlation_id: str
    work: WikiWork
    causation_id: str | None = None

    @property
    def trailers(self) -> dict[str, str]:
        trailers = {WRITE_ID: self.id}
        if self.work.request_digest:
            trailers[REQUEST_DIGEST] = self.work.request_digest
        if self.correlation_id != self.id:
            trailers[CORRELATION_ID] = self.correlation_id
        if self.causation_id:
            trailers[CAUSATION_ID] = self.causation_id
        if self.work.is_from_outside:
            trailers[DRAWN_FROM] = "outside"
        return trailers

    def plan(self, draft: Draft) -> tuple[WikiWrite, dict[str, str]]:
        if isinstance(self.work, MemoryCommand | LibraryCommand):
            return self.work.plan(draft)
        assert isinstance(self.work, WikiWrite), "There is no other kind of work"
        check_admission(self.work, draft)
        return self.work, {}


@dataclass
class _Group:
    """What has been decided about a group's writes so far."""

    commits: list[Commit] = field(default_factory=list)
    # By write id. A write that needs no commit still has versions.
    refused: dict[str, Refusal] = field(default_factory=dict)
    versions: dict[str, dict[str, str]] = field(default_factory=dict)
    results: dict[str, dict[str, str]] = field(default_factory=dict)

    @contextmanager
    def noting_refusal(self, submitted: Submitted) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.refused[submitted.id] = refusal


class Writer:
    """Its methods block, and take turns."""

    def __init__(self, checkout: Checkout) -> None:
        # Why the last attempt to write had to wait, until one succeeds.
        self.blocked: str | None = "The wiki is being opened."
        self._checkout = checkout
        self._repository = checkout.repository
        self._authors = Authors(self._repository)
        self._ledger = Ledger(self._repository)
        self._draft = Draft(self._repository)
        self._skill_notes = SkillNotes(self._repository)
        self._turn = threading.RLock()
        # The last head that the writer made or has looked over. Commits land only on top of it, so that one
        # made by hand meanwhile fails the landing, and is looked over before the next try.
        self.head = ""
        # The last few groups, each with the commit that it landed on. Announcing these needs no `git log`.
        self.landings: deque[tuple[str, list[Logged]]] = deque(maxlen=8)

    def recover(self) -> None:
        """Finish what a crash interrupted, then commit what was edited by hand while no writer ran."""
        with self._holding():
            if is_new := self._repository.head() is None:
                self._checkout.land(None, [Commit(self._authors.of(SYSTEM), "Open the wiki", {})])
            self.head = self._branch_head()
            edited, staged = self._checkout.status.look()
            self._commit_as_persons(edited | staged if is_new else edited)
            self._ledger.catch_up(self.head)
            self._note_skills()

    def commit_edits(self, paths: set[str]) -> None:
        """Commit those of these files that differ on disk, except what the person has staged."""
        with self._holding():
            self._follow_branch()
            self._commit_as_persons(paths - self._checkout.staged(self.head))
            self._note_skills()

    def check_commits_by_hand(self, if_any: Callable[[], None] = lambda: None) -> None:
        with self._turn:
            if (head := self._branch_head()) != self.head:
                if_any()
            # The lock would get in the person's way, so it is taken only if there is something to mend.
            if self._undone(head) or self._skill_notes.owed(self._draft_at(head), head):
                with self._holding():
                    self._follow_branch()
                    self._note_skills()
            else:
                self.head = head

    def write(self, batch: Sequence[Submitted]) -> list[Outcome]:
        """When this returns, all that was accepted is on disk."""
        with self._holding():
            self._follow_branch()
            self._ledger.catch_up(self.head)
            new: dict[str, Submitted] = {}
            for submitted in batch:
                if not self._ledger.find(submitted.id):
                    new.setdefault(submitted.id, submitted)
            group = self._land(list(new.values()))
            self._note_skills()
            return [self._outcome(submitted, group) for submitted in batch]

    def check_unstaged(self) -> None:
        with self._holding():
            self._checkout.check_unstaged(self._branch_head())

    def rewrite(self, change: Callable[[str], T]) -> T:
        """Writes wait while `change` rewrites the history of a head. All that was known of it is dropped."""
        with self._holding():
            self._follow_branch()
            self._commit_as_persons(self._checkout.status.look().unstaged)
            self._note_skills()
            try:
                return change(self.head)
            finally:
                self.head = self._branch_head()
                self.landings.clear()
                self._ledger, self._draft = Ledger(self._repository), Draft(self._repository)

    def _note_skills(self) -> None:
        """Before the change is acknowledged, so that its author finds it approved, or waiting."""
        draft = self._current_draft()
        notes = self._skill_notes.owed(draft, self.head)
        looked_at = set(draft.changed_skills)
        if notes:
            self._ledger.catch_up(self.head)
            ids = (derive_id("note", self.head, note.name) for note in notes)
            group = self._land([Submitted(each, each, note) for each, note in zip(ids, notes, strict=True)])
            for refusal in group.refused.values():
                log.warning("A skill's change cannot be noted, and so not approved: %s", refusal.message)
            self._skill_notes.owed(self._current_draft(), self.head)
        self._draft.changed_skills -= looked_at

    def _undone(self, head: str) -> list[Commit]:
        if head == self.head:
            return []
        return restorations(self._repository, self._checkout.work_tree, self._authors, self.head, head)

    def _follow_branch(self) -> None:
        head = self._branch_head()
        self.head = self._checkout.land(head, commits)[-1] if (commits := self._undone(head)) else head

    def _land(self, batch: list[Submitted]) -> _Group:
        group = _Group()
        edited = self._commit_hand_edits(self._targets(batch))
        draft = self._current_draft()
        for submitted in batch:
            with group.noting_refusal(submitted):
                self._plan(submitted, draft, edited, group)
        if group.commits:
            ids = self._checkout.land(self.head, group.commits, draft.differences())
            self.landings.append((self.head, list(map(Commit.as_logged, group.commits, ids))))
            self.head = ids[-1]
            draft.landed(self.head)
            self._ledger.record(zip(ids, (commit.trailers for commit in group.commits), strict=True))
        return group

    def _targets(self, batch: list[Submitted]) -> set[str]:
        """The files that the batch is about to change. A command is planned again once they are current."""
        targets = set()
        for submitted in batch:
            with suppress(Refusal):
                for change in submitted.plan(self._current_draft())[0].changes:
                    self._checkout.work_tree.check_writable(check_path(change.path))
                    targets.add(change.path)
        return targets

    def _plan(self, submitted: Submitted, draft: Draft, edited: set[str], group: _Group) -> None:
        write, result = submitted.plan(draft)
        for change in write.changes:
            self._checkout.work_tree.check_writable(check_path(change.path))
            is_blind = change.mode in ("replace", "delete") and change.expected_version is None
            if is_blind and change.path in edited:
                raise Conflict(
                    f"'{change.path}' was just edited by hand. Read it again, then repeat the edit.",
                    current_sha=draft.version(change.path) or "",
                )
        files = draft.accept(write)
        group.versions[submitted.id], group.results[submitted.id] = draft.versions(write), result
        # A replacement with the same bytes is recorded too: repeated later, it would undo a newer one.
        if files or any(change.mode != "keep" for change in write.changes):
            trailers = submitted.trailers | result_trailer(result)
            group.commits.append(Commit(self._authors.of(write.author), write.message, files, trailers))

    def _commit_hand_edits(self, paths: set[str]) -> set[str]:
        """Commit, as the person's, those files that differ on disk. Return the ones that still exist."""
        draft = self._current_draft()
        edited = set()
        for path in paths:
            if self._checkout.work_tree.holds(path, draft.version(path)):
                continue
            # Where case is ignored, this may be another file. The write is then refused for its name.
            with suppress(Conflict):
                draft.check_name(path)
                edited.add(path)
        self._commit_as_persons(edited)
        return set(filter(self._checkout.work_tree.has_file, edited))

    def _commit_as_persons(self, paths: set[str]) -> None:
        if paths:
            self.head = self._checkout.commit_files(self.head, self._authors.person, paths)

    def _outcome(self, submitted: Submitted, group: _Group) -> Outcome:
        write_id, work = submitted.id, submitted.work
        if write_id in group.refused:
            return group.refused[write_id]
        landed = self._ledger.find(write_id)
        if landed and landed.request_digest != work.request_digest:
            return KeyReused()
        commit = landed.commit if landed else self.head
        if landed is None or write_id in group.versions:
            return Receipt(commit=commit, versions=group.versions[write_id], result=group.results[write_id])
        paths = [change.path for change in work.changes] if isinstance(work, WikiWrite) else []
        versions = {path: self._repository.blob_at(commit, path) or "" for path in paths}
        return Receipt(commit=commit, versions=versions, result=landed.result)

    def _current_draft(self) -> Draft:
        return self._draft_at(self.head)

    def _draft_at(self, head: str) -> Draft:
        self._draft = self._draft.moved_to(head)
        return self._draft

    def _branch_head(self) -> str:
        if (head := self._repository.head()) is None:
            raise Unavailable(f"The branch in {self._repository.root} has no commit; writes wait for one.")
        return head

    @contextmanager
    def _holding(self) -> Iterator[None]:
        try:
            with self._turn, _disk_faults(), self._checkout.held():
                yield
        except Unavailable as fault:
            self.blocked = fault.message
            raise
        self.blocked = None


@contextmanager
def _disk_faults() -> Iterator[None]:
    """A full disk, or a git that was killed, is no fault of any write."""
    try:
        yield
    except OSError as error:
        raise Unavailable(f"The wiki cannot be written: {error}") from error
    except GitCommandError as error:
        was_killed = isinstance(error.status, int) and error.status < 0
        if was_killed or _DISK_TROUBLE.search(error.stderr):
            raise Unavailable(
                f"The wiki cannot be written: {one_line(error.stderr) or 'git was killed'}"
            ) from error
        raise
