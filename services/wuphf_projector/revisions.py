"""What changed between two commits, as far as the projections care."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

from wuphf_domain.errors import Invalid
from wuphf_domain.limits import FILE_BYTES
from wuphf_domain.text import decode
from wuphf_domain.wiki.artifacts import artifact_of, date_in, record_path
from wuphf_domain.wiki.passages import title_of
from wuphf_domain.wiki.paths import DocumentKind, check_path, kind_of
from wuphf_domain.wiki.search import Document
from wuphf_git.repository import Entry, Repository

log = logging.getLogger(__name__)

_BATCH_FILES = 500
_BATCH_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class Revision:
    """None stands for a file that is not there."""

    path: str
    kind: DocumentKind
    old_text: str | None
    new_text: str | None
    document: Document | None


def revisions(repository: Repository, old: str | None, new: str) -> Iterator[list[Revision]]:
    """In batches of bounded size. Blocking."""
    batch: list[Revision] = []
    characters = 0
    for path, (old_blob, new_blob) in _changed_blobs(repository, old, new).items():
        if (kind := kind_of(path)) and _is_readable(path):
            old_text, new_text = _text(repository, path, old_blob), _text(repository, path, new_blob)
            document = None
            if new_blob and new_text is not None:
                record = repository.blob_at(new, record_path(path)) if kind == "artifact" else None
                date = date_in(_text(repository, path, record) or "") if record else None
                title = title_of(path, new_text)
                document = Document(path=path, type=kind, title=title, version=new_blob, occurred_at=date)
            batch.append(Revision(path, kind, old_text, new_text, document))
            characters += len(old_text or "") + len(new_text or "")
        if len(batch) == _BATCH_FILES or characters > _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _changed_blobs(
    repository: Repository, old: str | None, new: str
) -> dict[str, tuple[str | None, str | None]]:
    changed = {
        path: (_blob(before), _blob(after)) for path, before, after in repository.differences(old, new)
    }
    # An artifact's date lives in the file beside it.
    for artifact in filter(None, map(artifact_of, list(changed))):
        if artifact not in changed and _is_readable(artifact):
            changed[artifact] = (blob := repository.blob_at(new, artifact), blob)
    return changed


def _blob(entry: Entry | None) -> str | None:
    return entry.blob if entry and entry.is_file else None


def _is_readable(path: str) -> bool:
    """Git allows names that the API cannot spell."""
    try:
        check_path(path)
    except Invalid as error:
        log.warning("Not indexed: %s", error.message)
        return False
    return True


def _text(repository: Repository, path: str, blob: str | None) -> str | None:
    if blob is None:
        return None
    if repository.size(blob) > FILE_BYTES:
        log.warning("Indexed by name only, since it is over %d bytes: %s", FILE_BYTES, path)
        return ""
    return decode(repository.content(blob))
