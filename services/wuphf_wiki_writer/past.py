"""Questions about earlier versions. Like all reads, they never wait for a write."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from wuphf_bus.bus import Bus
from wuphf_bus.requests import answer_questions
from wuphf_bus.service import together
from wuphf_domain.errors import NotFound
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import decode, mend, one_line
from wuphf_domain.wiki.addresses import actor_of
from wuphf_domain.wiki.history import (
    DIFF_CHARACTERS,
    LISTED_PATHS,
    Audit,
    AuditEntry,
    Cause,
    CommitSummary,
    Diff,
    FileHistory,
    FileVersions,
    ListFiles,
    Provenance,
    ReadAudit,
    ReadCause,
    ReadDiff,
    ReadHistory,
    ReadProvenance,
    ReadVersion,
    Revision,
    WikiFile,
)
from wuphf_domain.wiki.paths import ARTIFACTS, check_path, is_markdown
from wuphf_git.history import FileRevision, PastCommit, file_revisions, recent_commits, unified_diff
from wuphf_git.repository import Entry, Repository
from wuphf_wiki_writer.ledger import CORRELATION_ID, DRAWN_FROM, WRITE_ID
from wuphf_wiki_writer.reads import file_of, head_of

Q = TypeVar("Q", bound=Payload)

# Each of these holds a thread, and writes need one too.
_AT_ONCE = 2
_SEARCHED_REVISIONS = 10_000
_SUBJECT_CHARACTERS = 500
# So that work on an old file does not cost a walk through all of history.
_COMMITS_THAT_CAUSE = 500


async def answer_about_the_past(bus: Bus, repository: Repository) -> None:
    turns = asyncio.Semaphore(_AT_ONCE)

    async def answering(subject: str, kind: type[Q], read: Callable[[Repository, Q], Value]) -> None:
        async def answer(question: Q) -> Value:
            async with turns:
                return await asyncio.to_thread(read, repository, question)

        await answer_questions(bus, f"wiki.read.{subject}", kind, answer)

    await together(
        answering("history", ReadHistory, read_history),
        answering("provenance", ReadProvenance, read_provenance),
        answering("cause", ReadCause, read_cause),
        answering("audit", ReadAudit, read_audit),
        answering("version", ReadVersion, read_version),
        answering("diff", ReadDiff, read_diff),
        answering("files", ListFiles, list_files),
    )


def read_history(repository: Repository, question: ReadHistory) -> FileHistory:
    path, limit = check_path(question.path), question.limit
    if not (found := list(file_revisions(repository, head_of(repository), path, limit + 1))):
        raise _never_there(path)
    revisions = [
        Revision(**dict(_summary(commit)), path=mend(name), version=new and new.blob)
        for commit, (name, _, new) in found[:limit]
    ]
    return FileHistory(path=path, revisions=revisions, has_more=len(found) > limit)


def read_provenance(repository: Repository, question: ReadProvenance) -> Provenance:
    head = head_of(repository)
    blob = repository.blob_at(head, check_path(question.path))
    cites_source = blob is not None and ARTIFACTS in decode(repository.content(blob))
    commits = repository.log(head, touching=[question.path])
    return Provenance(is_from_outside=cites_source or any(DRAWN_FROM in each.trailers for each in commits))


def read_cause(repository: Repository, question: ReadCause) -> Cause:
    head, paths = head_of(repository), [check_path(path) for path in question.paths]
    horizon = f"{head}~{_COMMITS_THAT_CAUSE}"
    recent = [head, f"^{horizon}"] if repository.has_commit(horizon) else [head]
    for last in repository.log("--max-count=1", *recent, touching=paths):
        # Unlike a commit's id, a write's outlasts a rewriting of history.
        cause = last.trailers.get(WRITE_ID, last.commit)
        return Cause(correlation_id=last.trailers.get(CORRELATION_ID, cause), causation_id=cause)
    return Cause()


def read_audit(repository: Repository, question: ReadAudit) -> Audit:
    before, limit = question.before, question.limit
    if before and not repository.has_commit(before):
        raise NotFound(f"There is no commit {before} in the wiki.")
    commits = recent_commits(repository, before or head_of(repository), 1 if before else 0, limit + 1)
    entries = [
        AuditEntry(
            **dict(_summary(commit)),
            paths=[mend(each.path) for each in commit.differences[:LISTED_PATHS]],
            path_count=len(commit.differences),
        )
        for commit in commits[:limit]
    ]
    return Audit(entries=entries, next_before=entries[-1].commit if len(commits) > limit else None)


def read_version(repository: Repository, question: ReadVersion) -> WikiFile:
    path = check_path(question.path)
    entry = _find(repository, path, question.version).difference.new
    if entry is None:
        raise NotFound(f"The commit {question.version} deleted '{path}'. Name an earlier one.")
    return _file(repository, path, entry)


def read_diff(repository: Repository, question: ReadDiff) -> Diff:
    path = check_path(question.path)
    commit, (name, old, new) = _find(repository, path, question.new)
    if question.old:
        old = _find(repository, path, question.old).difference.new
    elif old is None:
        # Renamed, perhaps, and not made.
        _, *earlier = file_revisions(repository, commit.id, name, 2)
        old = earlier[0].difference.new if earlier else None
    contents = [_file(repository, path, entry).content if entry else b"" for entry in (old, new)]
    is_binary = not is_markdown(path) and any(b"\0" in content for content in contents)
    hunks = "" if is_binary else unified_diff(repository, *map(decode, contents))
    return Diff(
        path=path,
        old_version=old and old.blob,
        new_version=new and new.blob,
        diff=hunks[:DIFF_CHARACTERS],
        is_cut_short=len(hunks) > DIFF_CHARACTERS,
        is_binary=is_binary,
    )


def list_files(repository: Repository, question: ListFiles) -> FileVersions:
    folder = check_path(question.folder)
    entry = repository.entries_along(head_of(repository), folder).get(folder)
    files = repository.files(entry.blob) if entry and entry.is_folder else {}
    return FileVersions(versions={mend(name): each.blob for name, each in files.items() if each.is_file})


def _find(repository: Repository, path: str, version: str | None) -> FileRevision:
    """The change that gave the file that version. Only its own past is searched, never another file's."""
    head = head_of(repository)
    if version is None:
        if latest := next(file_revisions(repository, head, path, 1), None):
            return latest
        raise _never_there(path)
    for revision in file_revisions(repository, head, path, _SEARCHED_REVISIONS):
        entry = revision.difference.new
        if revision.commit.id.startswith(version) or (entry and entry.blob.startswith(version)):
            return revision
    # Any other commit stands for the file as it was then.
    if repository.has_commit(version) and (then := next(file_revisions(repository, version, path, 1), None)):
        return then
    raise NotFound(f"'{path}' has no version {version}. Its history lists those that it has.")


def _file(repository: Repository, path: str, entry: Entry) -> WikiFile:
    if not entry.is_file:
        raise NotFound(f"In that version '{path}' is a symbolic link or a submodule, not a file.")
    return file_of(repository, path, entry.blob)


def _summary(commit: PastCommit) -> CommitSummary:
    return CommitSummary(
        commit=commit.id,
        author=one_line(commit.author.name),
        actor=actor_of(commit.author.email),
        time=commit.time,
        subject=one_line(commit.subject, _SUBJECT_CHARACTERS),
    )


def _never_there(path: str) -> NotFound:
    return NotFound(f"There has never been a file '{path}' in the wiki.")
