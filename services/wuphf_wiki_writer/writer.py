"""A group of writes becomes a commit each, landed together. A refused one holds back no other."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from wuphf_domain.errors import Conflict, KeyReused, Refusal, Unavailable
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.wiki.paths import check_path
from wuphf_domain.wiki.writes import Receipt, WikiWrite, version_of
from wuphf_git.checkout import Checkout
from wuphf_git.commits import Commit, File
from wuphf_wiki_writer.authors import Authors
from wuphf_wiki_writer.draft import Draft
from wuphf_wiki_writer.ledger import CORRELATION_ID, REQUEST_DIGEST, WRITE_ID, Ledger

Outcome = Receipt | Refusal


@dataclass(frozen=True)
class Submitted:
    id: str
    correlation_id: str
    write: WikiWrite

    @property
    def trailers(self) -> dict[str, str]:
        trailers = {WRITE_ID: self.id}
        if self.write.request_digest:
            trailers[REQUEST_DIGEST] = self.write.request_digest
        if self.correlation_id != self.id:
            trailers[CORRELATION_ID] = self.correlation_id
        return trailers


@dataclass
class _Group:
    """What has been decided about a group's writes so far."""

    commits: list[Commit] = field(default_factory=list)
    # Both by write id. A write that needs no commit still has versions.
    refused: dict[str, Refusal] = field(default_factory=dict)
    versions: dict[str, dict[str, str]] = field(default_factory=dict)

    @contextmanager
    def noting_refusal(self, submitted: Submitted) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.refused[submitted.id] = refusal


class Writer:
    """Blocking, and for one thread at a time."""

    def __init__(self, checkout: Checkout) -> None:
        # Why the last attempt to write had to wait, until one succeeds.
        self.blocked: str | None = "The wiki is being opened."
        self._checkout = checkout
        self._repository = checkout.repository
        self._authors = Authors(self._repository)
        self._ledger = Ledger(self._repository)
        self._draft: Draft | None = None

    def recover(self) -> None:
        """Finish what a crash interrupted, then commit what was edited by hand while no writer ran."""
        with self._holding():
            if self._repository.head() is None:
                self._checkout.land(None, [Commit(self._authors.of(SYSTEM), "Open the wiki", {})])
            self._checkout.commit_everything(self._authors.person, "human: edit by hand")
            self._ledger.catch_up(self._head())

    def write(self, batch: Sequence[Submitted]) -> list[Outcome]:
        """When this returns, all that was accepted is on disk."""
        with self._holding():
            self._ledger.catch_up(self._head())
            new: dict[str, Submitted] = {}
            for submitted in batch:
                if not self._ledger.find(submitted.id):
                    new.setdefault(submitted.id, submitted)
            group = self._land(list(new.values()))
        return [self._outcome(submitted, group) for submitted in batch]

    def _land(self, batch: list[Submitted]) -> _Group:
        group, targets = _Group(), set[str]()
        for submitted in batch:
            with group.noting_refusal(submitted):
                for change in submitted.write.changes:
                    self._checkout.work_tree.check_writable(check_path(change.path))
                    targets.add(change.path)
        edited = self._commit_hand_edits(targets)
        head, draft = self._head(), self._current_draft()
        for submitted in (each for each in batch if each.id not in group.refused):
            with group.noting_refusal(submitted):
                self._plan(submitted, draft, edited, group)
        if group.commits:
            ids = self._checkout.land(head, group.commits)
            draft.landed(ids[-1])
            self._ledger.record(zip(ids, (commit.trailers for commit in group.commits), strict=True))
        return group

    def _plan(self, submitted: Submitted, draft: Draft, edited: set[str], group: _Group) -> None:
        write = submitted.write
        for change in write.changes:
            if change.mode == "replace" and change.expected_version is None and change.path in edited:
                raise Conflict(
                    f"'{change.path}' was just edited by hand. Read it again, then repeat the edit.",
                    current_sha=draft.version(change.path) or "",
                )
        files = draft.accept(write)
        group.versions[submitted.id] = draft.versions(write)
        # A replacement with the same bytes is recorded too: repeated later, it would undo a newer one.
        if files or any(change.mode != "keep" for change in write.changes):
            group.commits.append(
                Commit(self._authors.of(write.author), write.message, files, submitted.trailers)
            )

    def _commit_hand_edits(self, paths: set[str]) -> set[str]:
        """Commit, as the person's, those files that differ on disk. Return the ones that still exist."""
        draft = self._current_draft()
        edits: dict[str, File | None] = {}
        for path in sorted(paths):
            on_disk = self._checkout.work_tree.read(path)
            if on_disk is None and draft.version(path):
                edits[path] = None
            elif on_disk is not None and version_of(on_disk) != draft.version(path):
                # Where case is ignored, this may be another file. The write is then refused for its name.
                with suppress(Conflict):
                    draft.check_name(path)
                    edits[path] = draft.file(path, on_disk)
        if edits:
            subject = f"human: edit {', '.join(edits)}"
            self._checkout.land(self._head(), [Commit(self._authors.person, subject, edits)])
        return {path for path, file in edits.items() if file}

    def _outcome(self, submitted: Submitted, group: _Group) -> Outcome:
        write_id, write = submitted.id, submitted.write
        if write_id in group.refused:
            return group.refused[write_id]
        if (landed := self._ledger.find(write_id)) is None:
            return Receipt(commit=self._head(), versions=group.versions[write_id])
        if landed.request_digest != write.request_digest:
            return KeyReused()
        if write_id in group.versions:
            return Receipt(commit=landed.commit, versions=group.versions[write_id])
        versions = {c.path: self._repository.blob_at(landed.commit, c.path) or "" for c in write.changes}
        return Receipt(commit=landed.commit, versions=versions)

    def _current_draft(self) -> Draft:
        if self._draft is None or self._draft.head != self._head():
            self._draft = Draft(self._repository, self._head())
        return self._draft

    def _head(self) -> str:
        if (head := self._repository.head()) is None:
            raise Unavailable(f"The branch in {self._repository.root} has no commit; writes wait for one.")
        return head

    @contextmanager
    def _holding(self) -> Iterator[None]:
        try:
            try:
                with self._checkout.held():
                    yield
            except OSError as error:
                # Such as a full disk, which is no fault of any write.
                raise Unavailable(f"The wiki cannot be written: {error}") from error
        except Unavailable as fault:
            self.blocked = fault.message
            raise
        self.blocked = None
