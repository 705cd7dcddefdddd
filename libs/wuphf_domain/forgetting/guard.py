"""Refusing a text whose erasure would wreck more than it hides."""

import json
from collections.abc import Iterator
from functools import cache

from wuphf_domain.catalog import PAYLOAD_TYPES
from wuphf_domain.errors import Invalid
from wuphf_domain.forgetting.eraser import PURGED, RETRACTED
from wuphf_domain.forgetting.matching import Phrases
from wuphf_domain.learning.insights import Insight
from wuphf_domain.learning.learnings import LearningRow
from wuphf_domain.learning.runs import RunRow
from wuphf_domain.learning.standing import Step
from wuphf_domain.memory.brief_page import END, START
from wuphf_domain.memory.briefs import BriefMark
from wuphf_domain.memory.names import PLURAL
from wuphf_domain.memory.rows import ChangeRow, FactRow
from wuphf_domain.payloads import Value
from wuphf_domain.wiki.artifacts import ArtifactRecord

# No shorter than the mark that takes its place, so that no field outgrows its limit.
_SHORTEST = len(PURGED)
_FEW_FILES = 20
_ROWS: tuple[type[Value], ...] = (
    ArtifactRecord,
    BriefMark,
    ChangeRow,
    FactRow,
    Insight,
    LearningRow,
    RunRow,
    Step,
)
_LAYOUT = f"""
    {PURGED} {RETRACTED} wuphf.local specversion correlationid causationid
    Write-Id Request-Digest Correlation-Id Drawn-From Restores-Write Result
    wiki/artifacts/ wiki/approvals/ wiki/briefs/ wiki/facts/ wiki/insights/ wiki/merges.jsonl wiki/scans/
    wiki/skills/ wiki/.lint/report- index/all.md .archive/ agents/ /notebook/ .extraction.jsonl .meta.json
    team/entities/ team/insights/index.md team/learnings/index.md team/playbooks/.compiled/ team/skills/
    /SKILL.md .executions.jsonl /lessons.json /uses.json /runs.jsonl /log.jsonl /round.json wuphf:lessons
    canonical_slug canonical_kind aliases last_synthesized_ts last_synthesized_sha fact_count_at_synthesis
    archived_at archive_path promoted_from promoted_to promoted_at promoted_by promoted_write_id
"""


def check_text(text: str) -> None:
    if len("".join(text.split())) < _SHORTEST or not any(map(str.isalnum, text)):
        raise Invalid(
            f"The text is too short: give at least {_SHORTEST} characters, with a letter or a digit. "
            "Add the words around it."
        )
    phrase = Phrases([text])
    if word := next(filter(phrase.spans, _own_words()), None):
        raise Invalid(f"The office's own records need the text, as in `{word}`. Add the words around it.")


def check_rarity(holding: int, files: int) -> None:
    if holding > max(_FEW_FILES, files / 2):
        raise Invalid(
            f"The text is too common: {holding:,} of the wiki's {files:,} files hold it. "
            "Add the words around it."
        )


@cache
def _own_words() -> list[str]:
    schemas = (kind.model_json_schema() for kind in (*PAYLOAD_TYPES.values(), *_ROWS))
    folders = (f"{root}/{kind}/" for root in ("team", "wiki/facts", "wiki/briefs") for kind in PLURAL)
    words = {word for schema in schemas for word in _words_in(schema)}
    return sorted({*words, *PAYLOAD_TYPES, *folders, *_LAYOUT.split(), START, END}, key=len)


def _words_in(schema: object) -> Iterator[str]:
    if isinstance(schema, dict):
        fixed = [*schema.get("enum", ()), *([schema["const"]] if "const" in schema else ())]
        yield from map(json.dumps, [*schema.get("properties", ()), *fixed])
        schema = list(schema.values())
    for part in schema if isinstance(schema, list) else ():
        yield from _words_in(part)
