"""What an approval would add to a skill, or change in it."""

import difflib
from itertools import takewhile

from wuphf_domain.learning.lesson_section import authors_text
from wuphf_domain.learning.library import Library
from wuphf_domain.learning.places import is_playbook
from wuphf_domain.learning.standing import Edition
from wuphf_domain.text import decode, is_binary, lines_of
from wuphf_domain.wiki.history import DIFF_CHARACTERS

# Beyond this, comparing two texts line by line could take minutes.
_COMPARED_LINES = 3_000


def awaiting_approval(library: Library, approved: Edition | None, written: Edition) -> str:
    """As a diff. Of a new skill, only the attachments: its instructions are shown whole."""
    if approved and approved.digest == written.digest:
        return ""
    old = approved.files if approved else {written.path: written.files[written.path]}
    lines: list[str] = []
    for path in {**old, **written.files}:
        if (versions := (old.get(path), written.files.get(path)))[0] != versions[1]:
            before, after = ((version and library.view.blob(version)) or b"" for version in versions)
            lines += _compared(path, before, after)
    diff = "\n".join(lines)
    if len(diff) > DIFF_CHARACTERS:
        return f"{diff[:DIFF_CHARACTERS]}\nIt is cut off here. Read the rest in the files."
    return diff


def _compared(path: str, before: bytes, after: bytes) -> list[str]:
    if is_binary(before) or is_binary(after):
        return [f"{path} is not text. It has {len(after):,} bytes."]
    old, new = _lines(path, before), _lines(path, after)
    names = (f"{path} (approved)", path)
    if len(old) + len(new) <= _COMPARED_LINES:
        return list(difflib.unified_diff(old, new, *names, lineterm=""))
    start = _shared(old, new)
    end = _shared(old[start:][::-1], new[start:][::-1])
    removed, added = old[start : len(old) - end], new[start : len(new) - end]
    heading = f"@@ -{start + 1},{len(removed)} +{start + 1},{len(added)} @@"
    changed = [*(f"-{line}" for line in removed), *(f"+{line}" for line in added)]
    return [f"--- {names[0]}", f"+++ {names[1]}", heading, *changed]


def _lines(path: str, content: bytes) -> list[str]:
    text = decode(content)
    return lines_of(authors_text(text) if is_playbook(path) else text) if content else []


def _shared(old: list[str], new: list[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False)))
