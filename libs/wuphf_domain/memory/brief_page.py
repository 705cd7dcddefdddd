"""The part of a page that the archivist writes, beside the parts that people write.

The markers say where it stands, and digests say which lines are the archivist's. A line is replaced only if
its digest is known, so neither an edit between the markers nor the loss of one costs a word.
"""

import re
from collections.abc import Container, Sequence

from wuphf_domain.ids import derive_id
from wuphf_domain.text import lines_of

START, END = "<!-- wuphf:brief:start -->", "<!-- wuphf:brief:end -->"
CITATION = re.compile(r"\[\^([A-Za-z0-9_-]{1,64})\](?!:)")
DEFINITION = re.compile(r"^\[\^([A-Za-z0-9_-]{1,64})\]:", re.MULTILINE)
_FACT_CITATION = re.compile(r"\[\^[0-9a-f]{16}\]")
_FOOTNOTE_OR_HISTORY = re.compile(
    rf"{_FACT_CITATION.pattern}: .*|- [\d-]{{10}} to [\d-]{{10}}: .*{_FACT_CITATION.pattern}|{START}|{END}"
)

_REPAIRED = "> The markers around this part were damaged, and have been put back. No words were lost."
_MOVED = "> This part is rewritten from the facts. What was written in it by hand now stands below it."


def digest(line: str) -> str:
    """An editor that tidies spaces or bullets has not changed the line."""
    return derive_id(line.strip().lstrip("-*+").split())[:10]


def has_sound_markers(page: str) -> bool:
    return [line for line in map(str.strip, lines_of(page)) if line in (START, END)] in ([], [START, END])


def without_brief(page: str) -> str:
    """With every line where it was."""
    before, inside, after = _parts(page, ())
    return "\n".join([*before, *[""] * len(inside), *after])


def for_search(passage: str) -> str | None:
    """A brief's footnotes only repeat its sources, and its history would pass for what is true now."""
    return None if _FOOTNOTE_OR_HISTORY.fullmatch(passage) else _FACT_CITATION.sub("", passage)


def by_hand(page: str, generated: Container[str]) -> str:
    before, inside, after = _parts(page, generated)
    return "\n".join([*before, *_written_by_hand(inside, generated), *after])


def with_brief(page: str, generated: Container[str], brief: Sequence[str]) -> tuple[str, list[str]]:
    """The page with a new brief, and all the lines that the archivist has put there."""
    before, inside, after = _parts(page, generated)
    kept = _written_by_hand(inside, generated)
    is_sound = not inside or (has_sound_markers(page) and START in map(str.strip, inside))
    notice = [_MOVED, ""] if is_sound and kept else [] if is_sound else [_REPAIRED, ""]
    parts = (_trimmed(before), [START, "", *notice, *brief, "", END], kept, _trimmed(after))
    newline = "\r\n" if "\r\n" in page else "\n"
    return (newline * 2).join(newline.join(part) for part in parts if part) + newline, [*notice, *brief]


def _parts(page: str, generated: Container[str]) -> tuple[list[str], list[str], list[str]]:
    lines = lines_of(page)
    ours = [number for number, line in enumerate(lines) if line.strip() in (START, END)]
    if len(ours) != 2 or not has_sound_markers(page):
        # A heading is no proof: a person may have a "History" of their own.
        cited = [n for n, line in enumerate(lines) if "[^" in line and digest(line) in generated]
        ours = sorted(ours + cited)
    if not ours:
        return lines, [], []
    return lines[: ours[0]], lines[ours[0] : ours[-1] + 1], lines[ours[-1] + 1 :]


def _written_by_hand(inside: list[str], generated: Container[str]) -> list[str]:
    kept: list[str] = []
    was_kept = False
    # The archivist writes no line twice, so a second "## Facts" is a person's.
    seen = set()
    for line in inside:
        if line.strip():
            is_own = (key := digest(line)) not in generated or key in seen
            was_kept = is_own and line.strip() not in (START, END)
            seen.add(key)
        if was_kept or (kept and kept[-1]):
            kept.append(line if was_kept else "")
    return _trimmed(kept)


def _trimmed(lines: list[str]) -> list[str]:
    filled = [number for number, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []
