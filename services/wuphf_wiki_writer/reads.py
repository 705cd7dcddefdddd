"""What other services ask about the wiki. Always of the last commit, so a read never waits for a write."""

from wuphf_domain.errors import NotFound, Unavailable
from wuphf_domain.limits import FILE_BYTES, check_size
from wuphf_domain.wiki.history import Head, ReadFile, ReadHead, WikiFile
from wuphf_domain.wiki.paths import check_path, crosses_link, folders_of
from wuphf_git.repository import SYMLINK_MODE, Repository


def read_file(repository: Repository, question: ReadFile) -> WikiFile:
    path = check_path(question.path)
    entries = repository.entries_along(head_of(repository), path)
    for name in (*folders_of(path), path):
        if name in entries and entries[name].mode == SYMLINK_MODE:
            raise crosses_link(name)
    if path not in entries or not entries[path].is_file:
        raise NotFound(f"There is no file '{path}' in the wiki.")
    return file_of(repository, path, entries[path].blob)


def file_of(repository: Repository, path: str, blob: str) -> WikiFile:
    check_size(f"'{path}'", repository.size(blob), FILE_BYTES)
    return WikiFile(path=path, content=repository.content(blob), version=blob)


def read_head(
    repository: Repository, question: ReadHead, checked_head: str | None, blocked: str | None
) -> Head:
    head = question.pinned or head_of(repository)

    def distance(commit: str) -> int:
        return (
            0
            if commit == head
            else repository.distance(commit if repository.has_commit(commit) else None, head)
        )

    return Head(
        commit=head,
        behind={commit: distance(commit) for commit in set(question.since)},
        is_checked=head == checked_head,
        blocked=blocked,
    )


def head_of(repository: Repository) -> str:
    if (head := repository.head()) is None:
        raise Unavailable("The wiki has no commit yet.")
    return head
