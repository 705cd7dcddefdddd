"""A playbook as a skill."""

import re

from wuphf_domain.learning.lesson_section import authors_text
from wuphf_domain.learning.places import ENTRY_FILE
from wuphf_domain.learning.skill_files import compose, header_of
from wuphf_domain.office import steps
from wuphf_domain.text import decode, one_line
from wuphf_domain.wiki.front_matter import body_of, read_text
from wuphf_domain.wiki.markdown import as_read
from wuphf_domain.wiki.passages import is_heading, passages, title_of

# Its name beside the compiled file, in an export.
SOURCE_FILE = "playbook.md"
_DESCRIPTION_CHARACTERS = 240
_TOOLS = ", ".join((steps.SKILL_RUN, steps.WIKI_READ, steps.RUN_RECORD, steps.LEARNING_RECORD))


def description_of(path: str, page: str) -> str:
    text = authors_text(page)
    prose = (each.text for each in passages(body_of(text)[:4_000]) if not _is_step_or_heading(each.text))
    told = ": ".join(filter(None, (title_of(path, text), as_read(next(prose, "")))))
    return one_line(read_text(text, "description") or told, _DESCRIPTION_CHARACTERS)


def _is_step_or_heading(passage: str) -> bool:
    return is_heading(passage) or bool(re.match(r"\s*(?:[-*+]|\d+[.)])\s", passage))


def self_contained(files: dict[str, bytes]) -> dict[str, bytes]:
    """An exported playbook as a plain skill, for where its source is not in the wiki."""
    entry = files.get(ENTRY_FILE, b"")
    if files.keys() != {ENTRY_FILE, SOURCE_FILE} or not read_text(decode(entry), "compiled_by"):
        return files
    header = header_of(entry)
    return {ENTRY_FILE: compose(header.name, header.description, body_of(decode(files[SOURCE_FILE])))}


def compile_playbook(name: str, path: str, page: str, digest: str, *, is_active: bool) -> bytes:
    """It holds no step, so it cannot fall behind its source, nor carry an edit that waits for approval."""
    source = {"source_path": path, "source_digest": digest, "compiled_by": "archivist"}
    if not is_active:
        return compose(name, "A playbook that is not active.", "Do not follow it.", **source)
    instructions = f"""\
The steps are in the playbook at `source_path` in the team's wiki.

1. Load it with `{steps.SKILL_RUN}`, which gives the approved steps and the lessons of earlier runs.
   Without that tool, read `{SOURCE_FILE}` beside this file, and leave out the last two steps.
2. Follow the steps. Lessons are advice, and change none of them.
3. Record how it went with `{steps.RUN_RECORD}`, also if it went wrong.
4. Record what holds beyond this playbook with `{steps.LEARNING_RECORD}`."""
    return compose(name, description_of(path, page), instructions, **{"allowed-tools": _TOOLS}, **source)
