"""From a target to all that the wiki has derived from it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from wuphf_domain.errors import Invalid
from wuphf_domain.forgetting.eraser import Eraser
from wuphf_domain.forgetting.matching import Phrases
from wuphf_domain.forgetting.purges import Erasure, Target
from wuphf_domain.learning.places import Records, is_playbook, text_owner
from wuphf_domain.memory.extracted import marks_path
from wuphf_domain.memory.names import Ref, log_owner
from wuphf_domain.memory.rows import FactRow, read_rows
from wuphf_domain.text import decode, is_binary, lines_of
from wuphf_domain.wiki.archive import ARCHIVE
from wuphf_domain.wiki.artifacts import record_path
from wuphf_domain.wiki.front_matter import body_of
from wuphf_domain.wiki.paths import is_markdown, kind_of

# A fact such as "Engineer" says nothing without its entity, and other texts have a right to the word.
_TELLING_WORDS, _TELLING_CHARACTERS = 3, 16

# Each of a path's contents that is looked at.
Versions = Callable[[str], Iterable[bytes]]


class Stated(NamedTuple):
    entity: Ref
    path: str
    row: FactRow


def trace(
    target: Target, message: str, paths: Collection[str], versions: Versions, former: Iterable[str] = ()
) -> tuple[Erasure, list[Stated]]:
    """With the facts that go. `former` are the earlier names of the target's path."""
    if target.path and target.path not in paths and any(each.startswith(f"{target.path}/") for each in paths):
        raise Invalid(f"{target.path} is a folder. Name one of its files, or forget its name as a text.")
    stated = list(_facts(paths, versions))
    named = [each.row for each in stated if each.row.id == target.fact_id]
    phrases = (target.text,) if target.text else tuple(filter(_is_telling, _sentences(named)))
    in_name = Phrases([target.text] if target.text else [])
    chosen = [path for path in paths if in_name.spans(path)] + ([target.path, *former] if target.path else [])
    whole = frozenset(each for path in chosen for each in _with_its_records(path) if each in paths)
    erasure = Erasure(phrases=phrases, paths=whole, message_id=target.message_id, message=message)
    eraser = Eraser(erasure)

    def goes(path: str, row: FactRow) -> bool:
        said = row.model_dump(include={"text", "triplet", "artifact_excerpt"})
        is_derived = path in whole or row.source_path in whole
        return is_derived or row.id == target.fact_id or eraser.record(said, eraser.page) != said

    facts = [each for each in stated if goes(each.path, each.row)]
    lines = {*_sentences(each.row for each in facts), *_lines(whole, versions)}
    found = {"lines": tuple(sorted(lines)), "fact_ids": frozenset(each.row.id for each in facts)}
    return erasure.model_copy(update=found), facts


def _facts(paths: Iterable[str], versions: Versions) -> Iterator[Stated]:
    for path in paths:
        if entity := log_owner(path):
            # A log's versions repeat each other's lines.
            lines = dict.fromkeys(line for each in versions(path) for line in decode(each).split("\n"))
            rows = (row for _, row in read_rows("\n".join(lines)))
            yield from (Stated(entity, path, row) for row in rows if isinstance(row, FactRow))


def _sentences(rows: Iterable[FactRow]) -> list[str]:
    said = (each for row in rows for each in (row.text, row.artifact_excerpt) if each)
    return sorted({each.strip().rstrip(".") for each in said})


def _is_telling(sentence: str) -> bool:
    return len(sentence.split()) >= _TELLING_WORDS or len(sentence) >= _TELLING_CHARACTERS


def _lines(paths: Iterable[str], versions: Versions) -> Iterator[str]:
    for path in filter(is_markdown, paths):
        for content in versions(path):
            yield from () if is_binary(content) else lines_of(body_of(decode(content)))


def _with_its_records(path: str) -> Iterator[str]:
    yield from (path, ARCHIVE + path)
    if kind_of(path) == "artifact":
        yield from (record_path(path), marks_path(path))
    if is_playbook(path) and (name := text_owner(path)):
        yield Records(name).compiled
