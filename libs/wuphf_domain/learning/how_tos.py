"""Which pages and notes could become a skill. This takes no model, so most of a wiki costs none."""

import re
from collections import Counter
from typing import NamedTuple

from wuphf_domain.ids import derive_id
from wuphf_domain.learning.places import INSIGHTS, LEARNINGS, SKILLS, text_owner
from wuphf_domain.learning.twins import subject_of
from wuphf_domain.memory.names import page_owner
from wuphf_domain.text import composed, lines_of
from wuphf_domain.wiki.archive import is_stub
from wuphf_domain.wiki.front_matter import body_of, read_text
from wuphf_domain.wiki.notebooks import MEMORY, owner_of
from wuphf_domain.wiki.passages import title_of
from wuphf_domain.wiki.paths import kind_of

MATERIAL_CHARACTERS = 12_000
_FEWEST_STEPS = 3
_NOTE_TERMS, _NOTE_CHARACTERS = 16, 2_000
_STEP = re.compile(
    r"^[ \t]{0,3}(?:#{1,6} )?(?:\**step \d|\d{1,2}(?:[.)](?=\s)|[、．])|[-*+] \[ \])",
    re.IGNORECASE | re.MULTILINE,
)
_COMMANDS = re.compile(
    r"^[ \t]{0,8}```[ \t]?(?:(?:ba|z)?sh|shell|console|powershell)\b", re.IGNORECASE | re.MULTILINE
)
_TITLE = re.compile(
    r"\b(?:how[- ](?:to|we|do i)|run-?book|checklist|procedure|tutorial|sop)s?\b", re.IGNORECASE
)


class Candidate(NamedTuple):
    # Of its words, so that moving it or saving it again changes nothing.
    key: str
    # What a note is about. None for a page, which stands alone.
    terms: list[str] | None


def candidate_in(path: str, text: str) -> Candidate | None:
    body = body_of(text)
    if owner_of(path):
        if path.endswith(f"/{MEMORY}") or read_text(text, "promoted_to") or is_stub(text):
            return None
        return Candidate(key_of(text), _main_terms(f"{title_of(path, text)}\n{body[:_NOTE_CHARACTERS]}"))
    is_page = kind_of(path) == "page" and path.startswith("team/")
    if not is_page or text_owner(path) or path.startswith((SKILLS, LEARNINGS, INSIGHTS)) or is_stub(text):
        return None
    has_steps = len(_STEP.findall(body)) >= _FEWEST_STEPS or len(_COMMANDS.findall(body)) > 1
    is_titled_so = not page_owner(path) and _TITLE.search(f"{path} {title_of(path, text)}")
    return Candidate(key_of(text), None) if has_steps or is_titled_so else None


def key_of(text: str) -> str:
    return derive_id(composed(body_of(text)).split())[:16]


def _main_terms(text: str) -> list[str]:
    counts = Counter(term for line in lines_of(text) for term in sorted(subject_of(line)))
    return [term for term, _ in counts.most_common(_NOTE_TERMS)]
