"""Where in the repository something stands, and what would stand there in its place."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from wuphf_domain.forgetting.eraser import Eraser
from wuphf_domain.forgetting.files import Redactor, turn_of
from wuphf_domain.forgetting.guard import check_rarity
from wuphf_domain.forgetting.purges import ForgetInWiki, Place, WikiFindings
from wuphf_domain.forgetting.retracting import is_retracted_from
from wuphf_domain.forgetting.tracing import trace
from wuphf_domain.text import mend, one_line
from wuphf_domain.wiki.writes import version_of
from wuphf_git.history import file_revisions
from wuphf_git.repository import Repository
from wuphf_git.rewriting import Node, Rewrite, Words, refs_of, words_of

_SUBMODULE_MODE = "160000"
_COPIES = ("before-wuphf", "damaged")
_ALL_REVISIONS = 10**9


class Survey:
    """Of the files of these commits. It changes nothing, and hands each redacted file to `keep`."""

    def __init__(
        self,
        repository: Repository,
        head: str,
        history: Sequence[Node],
        question: ForgetInWiki,
        keep: Callable[[bytes], None] = lambda _: None,
    ) -> None:
        self._repository = repository
        self._is_of_head = question.step == "survey_head"
        self._blobs: dict[str, set[str]] = defaultdict(set)
        for path, _, entry in (difference for node in history for difference in node.differences):
            if entry and entry.mode != _SUBMODULE_MODE:
                self._blobs[path].add(entry.blob)
        target = question.target
        has_past = target.path and not self._is_of_head
        past = file_revisions(repository, head, str(target.path), _ALL_REVISIONS) if has_past else ()
        former = {revision.difference.path for revision in past}
        erasure, self._facts = trace(target, question.message, self._blobs, self._contents, former)
        phrases = tuple(dict.fromkeys((*erasure.phrases, *question.phrases)))
        self._eraser = Eraser(erasure.model_copy(update={"phrases": phrases}))
        self._redactor = Redactor(self._eraser, self._blob)
        files = dict(self._files(keep))
        if target.text:
            check_rarity(len({path for path, _ in files}), len(self._blobs))
        past_words = () if self._is_of_head else history
        self.rewrite = Rewrite(files, dict(self._words(past_words)), dict(self._tags()))

    def findings(self) -> WikiFindings:
        erasure, root = self._eraser.erasure, self._repository.root
        standing = {each.row.id: each for each in self._facts}
        places = [
            *(
                Place(kind="file", name=mend(path), count=count, is_whole=path in erasure.paths)
                for path, count in sorted(Counter(path for path, _ in self.rewrite.files).items())
            ),
            *(
                Place(kind="fact", name=f"{row.id} of {entity}: {one_line(row.text)}", is_whole=True)
                for entity, _, row in standing.values()
            ),
            *(Place(kind="commit", name=each[:12]) for each in (*self.rewrite.words, *self.rewrite.tags)),
        ]
        refs = (name for name, _, _ in refs_of(self._repository) if self._eraser.page(name) != name)
        return WikiFindings(
            erasure=erasure.model_copy(update={"versions": self._redactor.versions}),
            places=places,
            names=frozenset({*self._eraser.names, *(f"ref {mend(name)}" for name in refs)}),
            entities=tuple(sorted({each.entity for each in self._facts})),
            copies=tuple(str(each) for kind in _COPIES for each in root.parent.glob(f"{root.name}.{kind}-*")),
        )

    def _contents(self, path: str) -> Iterator[bytes]:
        return map(self._repository.content, sorted(self._blobs[path]))

    def _blob(self, version: str) -> bytes | None:
        return self._repository.content(version) if self._repository.has_blob(version) else None

    def _files(self, keep: Callable[[bytes], None]) -> Iterator[tuple[tuple[str, str], str | None]]:
        for path in sorted(self._blobs, key=turn_of):
            if self._is_of_head and not is_retracted_from(path, self._eraser.erasure):
                continue
            for blob, content in zip(sorted(self._blobs[path]), self._contents(path), strict=True):
                if (redacted := self._redactor.file(path, content)) is None:
                    yield (path, blob), None
                elif redacted != content:
                    keep(redacted)
                    yield (path, blob), version_of(redacted)

    def _words(self, history: Iterable[Node]) -> Iterator[tuple[str, Words]]:
        for node in history:
            paths = {difference.path for difference in node.differences}
            is_emptied = bool(paths) and paths <= self._eraser.erasure.paths
            old = words_of(self._repository, node.id)
            message = _changed(old.message, partial(self._redactor.message, is_emptied=is_emptied))
            if (new := Words(_changed(old.headers, self._redactor.signatures), message)) != old:
                yield node.id, new

    def _tags(self) -> Iterator[tuple[str, bytes]]:
        for _, kind, tag in () if self._is_of_head else refs_of(self._repository):
            if kind == "tag":
                headers, gap, message = (old := self._repository.content(tag)).partition(b"\n\n")
                new = (
                    _changed(headers, self._redactor.signatures) + gap + _changed(message, self._eraser.text)
                )
                if new != old:
                    yield tag, new


def _changed(data: bytes, change: Callable[[str], str]) -> bytes:
    return change(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")
