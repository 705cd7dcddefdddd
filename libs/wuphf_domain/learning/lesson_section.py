"""The lessons on a playbook's page, beside the author's text.

One marker lists a checksum for each line that the archivist wrote, and only such lines are ever replaced.
So a line that is added or changed by hand is the author's, and losing the marker loses no word.
"""

import re
from collections.abc import Sequence

import webencodings

from wuphf_domain.ids import derive_id
from wuphf_domain.text import composed, is_garbled, lines_of

HEADING = "## What we've learned"
_MARKER = re.compile(r"<!-- wuphf:lessons((?: [0-9a-f]{6})*) -->")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def authors_text(page: str) -> str:
    """The same whichever editor saved it, and whatever has been learned since."""
    lines = lines_of(composed(page))
    ours = _ours(lines)
    return (
        "\n".join(line.rstrip() for number, line in enumerate(lines) if number not in ours).strip("\n") + "\n"
    )


def archivists_lines(page: str) -> set[str]:
    lines = lines_of(page)
    return {lines[number].strip() for number in _ours(lines)} - {""}


def with_lessons(page: bytes, bullets: Sequence[str]) -> bytes:
    if is_garbled(page):
        return page
    text, encoding = webencodings.decode(page, "utf-8")
    lines = _LINE.findall(text)
    ours = _ours(lines)
    at = min(ours, default=len(lines))
    before, after = (
        "".join(lines[:at]),
        "".join(line for n, line in enumerate(lines) if n > at and n not in ours),
    )
    newline = "\r\n" if "\r\n" in text else "\n"
    section = ""
    if bullets:
        marker = f"<!-- wuphf:lessons {' '.join(map(_checksum, [HEADING, *bullets]))} -->"
        start = "" if before.endswith(("\n", "\r")) else newline
        section = start + newline.join(["", marker, "", HEADING, "", *bullets, ""])
    codec = encoding.codec_info.name
    byte_order_mark = page[: len(page) - len(text.encode(codec))]
    return byte_order_mark + (before + section + after).encode(codec)


def _ours(lines: Sequence[str]) -> set[int]:
    """The marker and the lines that it lists, with the blank line above each of the first three."""
    found: set[int] = set()
    listed: list[str] = []
    spaced: list[str] = []
    for number, line in enumerate(lines):
        if not found and (marker := _MARKER.fullmatch(line.strip())):
            listed, is_spaced = marker[1].split(), True
            spaced = listed[:2]
        elif listed and line.strip() and (checksum := _checksum(line)) in listed:
            listed.remove(checksum)
            is_spaced = checksum in spaced
        else:
            continue
        found |= {number - 1, number} if is_spaced and number and not lines[number - 1].strip() else {number}
    return found


def _checksum(line: str) -> str:
    """An editor that tidies spaces or bullets has not changed the line."""
    return derive_id(composed(line).strip().lstrip("-*+").split())[:6]
