"""Whether a wiki's files keep to docs/wiki-format.md."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache, partial
from typing import Literal, NamedTuple

from wuphf_domain.errors import Refusal
from wuphf_domain.forgetting.eraser import RETRACTED
from wuphf_domain.learning.insights import Insight
from wuphf_domain.learning.learnings import LearningRow
from wuphf_domain.learning.logs import row_in
from wuphf_domain.learning.places import Shelves, is_playbook
from wuphf_domain.learning.runs import RunRow
from wuphf_domain.learning.scanning import ScanMark
from wuphf_domain.learning.skill_files import header_of
from wuphf_domain.learning.standing import Step
from wuphf_domain.memory.brief_page import CITATION, DEFINITION, END, START, has_sound_markers
from wuphf_domain.memory.briefs import read_mark
from wuphf_domain.memory.entities import aliases_in, entity_on
from wuphf_domain.memory.extracted import artifact_marked_by, read_marks
from wuphf_domain.memory.grounding import Span, locate
from wuphf_domain.memory.merging import MERGE_LOG, read_merges
from wuphf_domain.memory.names import SINGULAR, brief_mark_owner, log_owner, page_owner
from wuphf_domain.memory.rows import BadRow, ChangeRow, FactRow, read_rows
from wuphf_domain.payloads import Value
from wuphf_domain.text import decode, is_garbled, lines_of
from wuphf_domain.wiki.artifacts import artifact_of, read_record
from wuphf_domain.wiki.front_matter import body_of, read_text
from wuphf_domain.wiki.links import Resolver, links_in, names_of, prose_of
from wuphf_domain.wiki.paths import is_hidden, kind_of

_COMPILED_SKILL = re.compile(r"team/playbooks/\.compiled/[^/]+/SKILL\.md")
_RECORDS_OF_LEARNING: dict[str, tuple[type[Value], str]] = {
    r"wiki/skills/[^/]+/log\.jsonl": (Step, "a step of a skill's log"),
    r"wiki/skills/[^/]+/runs\.jsonl|team/playbooks/[^/]+\.executions\.jsonl": (RunRow, "a run"),
    r"team/learnings/index\.jsonl": (LearningRow, "a learning"),
    r"wiki/insights/index\.jsonl": (Insight, "an insight"),
    r"wiki/scans/[^/]+\.jsonl": (ScanMark, "the mark of a scan"),
}
_FACT_ID = re.compile("[0-9a-f]{16}")
_CONFLICT_MARKER = re.compile(r"(?:<{7}|>{7}) ")


class Problem(NamedTuple):
    path: str
    line: int
    message: str
    # A link to a page that is yet to be written is how wikis grow, so not every problem stops a commit.
    level: Literal["error", "warning"] = "error"


class Inspection:
    def __init__(self, paths: Collection[str], read: Callable[[str], bytes]) -> None:
        self._paths = paths
        self._read = read
        self._text = lru_cache(maxsize=64)(lambda path: decode(read(path)))
        self._fact_ids: set[str] = set()
        self._entities = {page_owner(path) or log_owner(path) for path in paths}

    def problems(self) -> Iterator[Problem]:
        changes: list[tuple[str, int, ChangeRow]] = []
        for path in filter(log_owner, self._paths):
            yield from self._fact_log(path, changes)
        for path, line, row in changes:
            if row.fact_id not in self._fact_ids:
                yield Problem(path, line, f"It changes the fact {row.fact_id}, which no log holds.")
        pages = {path for path in self._paths if kind_of(path) in ("page", "notebook")}
        resolver = Resolver(
            (name, path)
            for path in self._paths
            if not is_hidden(path)
            for name in names_of(path, aliases_in(self._text(path)) if path in pages else ())
        )
        for path in self._paths:
            yield from self._page(path, resolver) if path in pages else self._other(path)
        yield from self._skills()

    def _skills(self) -> Iterator[Problem]:
        shelves = Shelves()
        for path in self._paths:
            shelves.note(path, is_there=True)
        for first, *namesakes in filter(None, map(shelves.entries_of, shelves.names)):
            yield from (Problem(path, 1, f"It has the name of {first}.", "warning") for path in namesakes)
            try:
                if not is_playbook(first):
                    header_of(self._read(first), first)
            except Refusal as refusal:
                yield Problem(first, 1, f"It is no skill. {refusal.message}", "warning")

    def _fact_log(self, path: str, changes: list[tuple[str, int, ChangeRow]]) -> Iterator[Problem]:
        yield from self._encoding(path)
        own: dict[str, FactRow] = {}
        for line, row in read_rows(self._text(path)):
            if isinstance(row, BadRow):
                yield Problem(path, line, f"The row is passed over. {row.cause}")
            elif isinstance(row, ChangeRow):
                changes.append((path, line, row))
            elif (first := own.setdefault(row.id, row)).text != row.text:
                yield Problem(
                    path, line, f"An earlier row has the id {first.id}, so this one is passed over."
                )
            else:
                yield from self._source(path, line, row)
        self._fact_ids.update(own)

    def _source(self, path: str, line: int, row: FactRow) -> Iterator[Problem]:
        if row.source_path and row.source_path not in self._paths:
            yield Problem(path, line, f"Its source {row.source_path} is gone.", "warning")
        elif row.source_path and row.source_line and (quote := row.artifact_excerpt):
            cited = "\n".join(
                lines_of(self._text(row.source_path))[row.source_line - 1 :][: quote.count("\n") + 1]
            )
            if RETRACTED not in cited and not locate(quote, cited, Span(0, len(cited))):
                yield Problem(path, line, f"Its quote does not stand at {row.source_path}:{row.source_line}.")

    def _page(self, path: str, resolver: Resolver) -> Iterator[Problem]:
        yield from self._encoding(path)
        text = self._text(path)
        if re.match(r"---\s*\n\w+:", text) and body_of(text) == text:
            yield Problem(path, 1, "The front matter is never closed with ---.")
        for link in links_in(text):
            if resolver.resolve(link.target, path, is_wikilink=link.is_wikilink) is None:
                yield Problem(path, link.line, f"The link to {link.target} leads to no file.", "warning")
        if any(mark in text for mark in ("[^", "<<<<<<<", START, END)):
            yield from self._prose(path, text)
        ref = page_owner(path)
        if ref and (survivor := entity_on(text, path, ref).merged_into) and survivor not in self._entities:
            yield Problem(path, 1, f"It redirects to {survivor}, which does not exist.")

    def _prose(self, path: str, text: str) -> Iterator[Problem]:
        defined, is_in_brief = set(DEFINITION.findall(text)), False
        is_sound = has_sound_markers(text)
        for number, (line, prose) in enumerate(zip(lines_of(text), lines_of(prose_of(text)), strict=True), 1):
            if line.strip() in (START, END) and page_owner(path):
                is_in_brief = is_sound and line.strip() == START
                if not is_sound:
                    yield Problem(
                        path, number, "This marker of the brief has no partner. The next brief mends it."
                    )
            elif _CONFLICT_MARKER.match(prose):
                yield Problem(path, number, "A merge has left a conflict here.")
            elif is_in_brief and re.match(r"- (?!\[)|\w", line) and not CITATION.search(line):
                yield Problem(path, number, "This line of the brief cites no fact.", "warning")
            for cited in filter(_FACT_ID.fullmatch, CITATION.findall(prose)):
                if cited not in self._fact_ids:
                    yield Problem(path, number, f"It cites the fact {cited}, which no log holds.")
                elif cited not in defined:
                    yield Problem(path, number, f"The citation of {cited} has no footnote.", "warning")

    def _other(self, path: str) -> Iterator[Problem]:
        if artifact_of(path) and read_record(self._text(path)) is None:
            yield Problem(path, 1, "It is not the record of an artifact, which so loses its date.")
        elif brief_mark_owner(path) and read_mark(self._text(path)) is None:
            yield Problem(path, 1, "It is not the mark of a brief.")
        elif artifact_marked_by(path):
            yield from self._rows(path, read_marks, "the mark of an extraction")
        elif path == MERGE_LOG:
            yield from self._rows(path, read_merges, "a merge")
        elif _COMPILED_SKILL.fullmatch(path):
            yield from self._compiled_skill(path)
        elif path.startswith("wiki/facts/") and path.endswith(".jsonl") and not log_owner(path):
            kinds = ", ".join(SINGULAR.values())
            yield Problem(
                path, 1, f"It is not read. A log is wiki/facts/KIND/SLUG.jsonl, for one of {kinds}."
            )
        for pattern, (kind, what) in _RECORDS_OF_LEARNING.items():
            if re.fullmatch(pattern, path):
                yield from self._rows(path, partial(row_in, kind), what)

    def _compiled_skill(self, path: str) -> Iterator[Problem]:
        for key in ("name", "description", "source_path"):
            if not (value := read_text(self._text(path), key)):
                yield Problem(path, 1, f"The front matter has no {key}.")
            elif key == "source_path" and value not in self._paths:
                yield Problem(path, 1, f"It was compiled from {value}, which is gone.")

    def _rows(self, path: str, read: Callable[[str], object], what: str) -> Iterator[Problem]:
        for number, line in enumerate(lines_of(self._text(path)), start=1):
            if line.strip() and not read(line):
                yield Problem(path, number, f"The row is not {what}, and is passed over.")

    def _encoding(self, path: str) -> Iterator[Problem]:
        if "\ufffd" in (text := self._text(path)) and is_garbled(self._read(path)):
            line = len(lines_of(text[: text.index("\ufffd")]))
            yield Problem(
                path, line, "It is not UTF-8, so some letters are lost in reading. Save it as UTF-8."
            )
