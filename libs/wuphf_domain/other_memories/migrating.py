"""Copying another memory into the wiki, again and again, without undoing what people have done there.

A ledger beside the pages holds the version in which each was left. A page in any other version, or in none,
is somebody's work.
"""

import json
from collections.abc import Mapping
from itertools import count
from typing import Literal, NamedTuple

from pydantic import TypeAdapter, ValidationError

from wuphf_domain.errors import Invalid
from wuphf_domain.memory.names import slugify
from wuphf_domain.wiki.paths import fold
from wuphf_domain.wiki.writes import version_of

LEDGER = "migrated.json"
_DEEPEST = 4

Outcome = Literal["new", "updated", "unchanged", "edited", "removed"]


class Row(NamedTuple):
    # From the backend's folder.
    path: str
    version: str
    # Changes when the original does.
    stamp: str


class Step(NamedTuple):
    outcome: Outcome
    row: Row


_ROWS = TypeAdapter(dict[str, Row])


def folder_of(backend: str) -> str:
    """Apart from the rest, where the office's own rules make briefs, playbooks and skills of pages."""
    return f"team/{backend}"


class Migration:
    def __init__(self, folder: str, ledger: str, versions: Mapping[str, str]) -> None:
        try:
            self._rows = _ROWS.validate_json(ledger or "{}")
        except ValidationError:
            raise Invalid(
                f"{folder}/{LEDGER} is damaged. It tells which pages people have edited: "
                "restore it from the wiki's history."
            ) from None
        self._versions = {fold(path): version for path, version in versions.items()}
        self._taken = {fold(row.path) for row in self._rows.values()}

    def is_current(self, original: str, stamp: str) -> bool:
        return bool(stamp) and original in self._rows and self._rows[original].stamp == stamp

    def step(self, original: str, name: str, stamp: str, content: bytes) -> Step:
        """A page that already has these bytes is taken for ours: a run may have ended before its ledger."""
        wanted, known = version_of(content), self._rows.get(original)
        path = known.path if known else self._free_path(name, wanted)
        present, row = self._versions.get(fold(path)), Row(path, wanted, stamp)
        if present == wanted or (known and known.version == wanted):
            return Step("unchanged", row)
        if known is None:
            return Step("new", row)
        if present == known.version:
            return Step("updated", row)
        return Step("edited" if present else "removed", known)

    def version_left(self, original: str) -> str:
        return self._rows[original].version

    def note(self, original: str, row: Row) -> None:
        self._rows[original] = row

    def ledger(self) -> str:
        """A line a page, so that git stores and shows only what changed."""
        lines = (f"{json.dumps(key)}:{json.dumps(row)}" for key, row in sorted(self._rows.items()))
        return "{\n" + ",\n".join(lines) + "\n}\n"

    def _free_path(self, name: str, wanted: str) -> str:
        stem = "/".join(map(slugify, name.split("/")[-_DEEPEST:]))
        paths = (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in count(1))
        path = next(
            path
            for path in paths
            if fold(path) not in self._taken and self._versions.get(fold(path), wanted) == wanted
        )
        self._taken.add(fold(path))
        return path
