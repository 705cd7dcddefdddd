"""What changed between two commits, as far as the projections care."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field

from wuphf_domain.errors import Invalid
from wuphf_domain.learning.scanning import is_marks
from wuphf_domain.limits import FILE_BYTES
from wuphf_domain.memory.extracted import artifact_marked_by
from wuphf_domain.memory.facts import FactLog
from wuphf_domain.memory.names import Ref, brief_mark_owner, log_owner
from wuphf_domain.retrieval.entries import Entry, file_entries
from wuphf_domain.text import decode
from wuphf_domain.wiki.artifacts import ArtifactRecord, artifact_of, read_record, record_path
from wuphf_domain.wiki.passages import title_of
from wuphf_domain.wiki.paths import check_path, is_hidden, kind_of
from wuphf_domain.wiki.search import Document
from wuphf_git import repository as git
from wuphf_git.repository import Repository

log = logging.getLogger(__name__)

_BATCH_FILES = 500
_BATCH_CHARACTERS = 2_000_000

Blobs = tuple[str | None, str | None]


@dataclass(frozen=True)
class Revision:
    """None stands for a file that is not there. The text of one that no projection reads is empty."""

    path: str
    old_text: str | None
    new_text: str | None
    document: Document | None
    record: ArtifactRecord | None

    def old_entries(self) -> list[Entry]:
        return self._entries(self.old_text)

    def new_entries(self) -> list[Entry]:
        return self._entries(self.new_text)

    def _entries(self, text: str | None) -> list[Entry]:
        kind = kind_of(self.path)
        return file_entries(self.path, kind, text, self.record) if kind and text is not None else []


@dataclass(frozen=True)
class LogRevision:
    """All of an entity's logs, changed or not, since a row in one may retire a fact in another."""

    entity: Ref
    old_files: list[tuple[str, str]]
    new_files: list[tuple[str, str]]

    def old(self) -> FactLog:
        return FactLog(self.entity, self.old_files)

    def new(self) -> FactLog:
        return FactLog(self.entity, self.new_files)


@dataclass
class Batch:
    files: list[Revision] = field(default_factory=list)
    logs: list[LogRevision] = field(default_factory=list)
    characters: int = 0
    # In the batches that follow.
    files_left: int = 0


def revisions(repository: Repository, old: str | None, new: str) -> Iterator[Batch]:
    """In batches of bounded size. Blocking."""
    changed = _changed_blobs(repository, old, new)
    batch, entities = Batch(), set[Ref]()
    for number, (path, (old_blob, new_blob)) in enumerate(changed.items(), start=1):
        batch.files_left = len(changed) - number
        revision = _revision(repository, new, path, (old_blob, new_blob))
        batch.files.append(revision)
        batch.characters += len(revision.old_text or "") + len(revision.new_text or "")
        if (entity := log_owner(path)) and entity not in entities:
            entities.add(entity)
            batch.logs.append(logs := _log_revision(repository, entity, new if old else None, changed))
            batch.characters += sum(len(text) for _, text in logs.old_files + logs.new_files)
        if len(batch.files) == _BATCH_FILES or batch.characters > _BATCH_CHARACTERS:
            yield batch
            batch = Batch()
    if batch.files:
        yield batch


def _revision(repository: Repository, commit: str, path: str, blobs: Blobs) -> Revision:
    kind = kind_of(path)
    is_read = kind or brief_mark_owner(path) or artifact_marked_by(path) or is_marks(path)
    old_text, new_text = (blob and (_text(repository, path, blob) if is_read else "") for blob in blobs)
    document = record = None
    if kind and blobs[1] and new_text is not None:
        beside = repository.blob_at(commit, record_path(path)) if kind == "artifact" else None
        record = read_record(_text(repository, path, beside)) if beside else None
        title = (record and record.title) or title_of(path, new_text)
        date = record.date if record else None
        document = Document(path=path, type=kind, title=title, version=blobs[1], occurred_at=date)
    return Revision(path, old_text, new_text, document, record)


def _log_revision(
    repository: Repository, entity: Ref, unchanged_at: str | None, changed: dict[str, Blobs]
) -> LogRevision:
    revision = LogRevision(entity, [], [])
    for path in entity.log_paths:
        same = repository.blob_at(unchanged_at, path) if unchanged_at and path not in changed else None
        for files, blob in zip(
            (revision.old_files, revision.new_files), changed.get(path, (same, same)), strict=True
        ):
            if blob:
                files.append((path, decode(repository.content(blob))))
    return revision


def _changed_blobs(repository: Repository, old: str | None, new: str) -> dict[str, Blobs]:
    changed = {
        path: (_blob(before), _blob(after))
        for path, before, after in repository.differences(old, new)
        if not is_hidden(path) and _is_readable(path)
    }
    # An artifact's date lives in the file beside it.
    for artifact in filter(None, map(artifact_of, list(changed))):
        if artifact not in changed:
            changed[artifact] = (blob := repository.blob_at(new, artifact), blob)
    return changed


def _blob(entry: git.Entry | None) -> str | None:
    return entry.blob if entry and entry.is_file else None


def _is_readable(path: str) -> bool:
    """Git allows names that the API cannot spell."""
    try:
        check_path(path)
    except Invalid as error:
        log.warning("Not indexed: %s", error.message)
        return False
    return True


def _text(repository: Repository, path: str, blob: str) -> str:
    if repository.size(blob) > FILE_BYTES:
        log.warning("Indexed by name only, since it is over %d bytes: %s", FILE_BYTES, path)
        return ""
    return decode(repository.content(blob))
