"""What counts as a person's edit, when it is over, and what its commit is called."""

import fnmatch
import re
from collections.abc import Iterable
from dataclasses import dataclass

QUIET_SECONDS = 0.5
LONGEST_BURST_SECONDS = 5
_NAMED_CHANGES = 3
# Editors' and file managers' state, which may hold a plug-in's keys, and the files by which they save.
_NOT_KNOWLEDGE = (
    *(".git", ".obsidian", ".vscode", ".idea", ".trash", ".Trash-*", ".stfolder", ".stversions"),
    *(".DS_Store", "._*", "Thumbs.db", "desktop.ini"),
    *(".*.sw?", ".#*", "#*#", "*~", "*.kate-swp", ".~lock.*", "~$*"),
    *("*.tmp", "*.crswap", ".goutputstream-*", "*___jb_???___"),
)
_NOT_KNOWLEDGE_NAME = re.compile("|".join(map(fnmatch.translate, _NOT_KNOWLEDGE)))


def is_editors_own(path: str) -> bool:
    return any(map(_NOT_KNOWLEDGE_NAME.match, path.split("/")))


@dataclass(frozen=True)
class Burst:
    """Saves that follow each other closely, by the times of the first and the last."""

    first: float
    last: float

    def is_over(self, now: float) -> bool:
        return now - self.last >= QUIET_SECONDS or now - self.first >= LONGEST_BURST_SECONDS


def describe_changes(changes: Iterable[tuple[str, str | None, str | None]]) -> str:
    """Each is a path with its old and its new version, which is None where there is no file."""
    changes = list(changes)
    gone = {old: path for path, old, new in changes if new is None}
    phrases, moved = {}, []
    for path, old, new in changes:
        if old is None and new in gone:
            moved.append(source := gone.pop(new))
            phrases[path] = f"rename {source} to {path}"
        else:
            phrases[path] = f"{'add' if old is None else 'edit' if new else 'delete'} {path}"
    for source in moved:
        del phrases[source]
    named = ", ".join(list(phrases.values())[:_NAMED_CHANGES])
    return named if len(phrases) <= _NAMED_CHANGES else f"{named} and {len(phrases) - _NAMED_CHANGES:,} more"
