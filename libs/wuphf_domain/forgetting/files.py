"""A wiki's files and commit messages without what is forgotten, and still in keeping with each other."""

import codecs
import json
import re
from collections.abc import Callable
from functools import lru_cache, partial

from wuphf_domain.forgetting.eraser import Eraser
from wuphf_domain.learning.library import edition_of
from wuphf_domain.learning.logs import row_in
from wuphf_domain.learning.places import INSIGHTS, Records, record_owner, text_owner
from wuphf_domain.learning.standing import Step
from wuphf_domain.memory.brief_page import CITATION, DEFINITION, digest
from wuphf_domain.memory.names import log_owner, page_owner
from wuphf_domain.memory.rows import BadRow, as_line, fields_in
from wuphf_domain.text import decode, lines_of
from wuphf_domain.wiki.paths import is_markdown
from wuphf_domain.wiki.writes import version_of

# What the office has written about other files.
_REPORTS = ("index/", "wiki/.lint/", "wiki/insights/", INSIGHTS)
_RECORDS = ("wiki/", "team/entities/", "team/learnings/", "team/playbooks/")
_LINE = re.compile(r"[^\r\n]+")
_HASH = re.compile(r"\b[0-9a-f]{10,40}\b")
_PERSON = re.compile(r"^(author |committer |tagger )(?!.*@wuphf\.local>)(.*)<(.*)>", re.MULTILINE)
_RECORDED_FACT = re.compile(r"^Result: fact_id=(\S+)", re.MULTILINE)
_ID_TRAILER = re.compile(
    r"^((?:Write-Id|Request-Digest|Correlation-Id|Drawn-From|Restores-Write): .*\n?)", re.MULTILINE
)


def turn_of(path: str) -> int:
    """Files are redacted in this order, so that a record comes after what it names by a hash."""
    return 0 if not _is_record(path) else 1 if _is_skill_log(path) else 2


class Redactor:
    def __init__(self, eraser: Eraser, blob: Callable[[str], bytes | None] = lambda _: None) -> None:
        # Of pages, since those are what reviews name.
        self.versions: dict[str, str] = {}
        self._eraser = eraser
        self._blob = blob
        # Blob ids, and digests of briefs' lines and of skills, each with the one that takes its place.
        self._hashes: dict[str, str] = {}
        self._skill_texts: dict[str, bytes] = {}
        # Each version of a log repeats the rows of the last.
        self._row = lru_cache(maxsize=20_000)(self._redact_row)

    def file(self, path: str, content: bytes) -> bytes | None:
        """None if all of it goes."""
        if path in self._eraser.erasure.paths:
            return None
        if _is_record(path):
            return _as_text(content, partial(self._records, path))
        if (redacted := _as_text(content, partial(self._prose, path))) != content:
            old, new = version_of(content), version_of(redacted)
            self._hashes[old] = self.versions[old] = new
            if text_owner(path):
                self._skill_texts[new] = redacted
        return redacted

    def message(self, message: str, *, is_emptied: bool) -> str:
        """A commit that touched only what goes, or recorded a fact that goes, is all about that."""
        if is_emptied or not self._eraser.erasure.fact_ids.isdisjoint(_RECORDED_FACT.findall(message)):
            trailers = re.findall(r"^[\w-]+: .*", message.partition("\n\n")[2], re.MULTILINE)
            message = "\n".join([self._eraser.mark, "", *trailers]).strip() + "\n"
        parts = _ID_TRAILER.split(message)
        return "".join(part if number % 2 else self._eraser.text(part) for number, part in enumerate(parts))

    def signatures(self, headers: str) -> str:
        """A person's name and address. An agent's say who acted, and stay."""
        page = self._eraser.page
        return _PERSON.sub(lambda who: f"{who[1]}{page(who[2])}<{page(who[3])}>", headers)

    def _prose(self, path: str, text: str) -> str:
        eraser, is_report = self._eraser, path.startswith(_REPORTS)

        def unless_derived(line: re.Match[str]) -> str:
            cited = [*CITATION.findall(line[0]), *DEFINITION.findall(line[0])]
            cites_it = not eraser.erasure.fact_ids.isdisjoint(cited)
            return "" if cites_it or (is_report and eraser.points_to_it(line[0])) else line[0]

        kept = _LINE.sub(unless_derived, text) if is_report or (is_markdown(path) and "[^" in text) else text
        redacted = eraser.text(kept) if is_report else eraser.page(kept)
        if redacted != text and page_owner(path):
            # Or the archivist would take its own line for a person's, and never replace it.
            pairs = zip(lines_of(text), lines_of(redacted), strict=False)
            self._hashes |= {digest(old): digest(new) for old, new in pairs if old != new and new}
        return redacted

    def _records(self, path: str, text: str) -> str:
        if path.endswith(".json"):
            text = self._json(path, text)
        else:
            # A row that goes leaves an empty line, since briefs cite the others by line.
            text = _LINE.sub(lambda row: self._row(path, row[0]), text)
        return _HASH.sub(lambda found: self._hashes.get(found[0], found[0]), text) if self._hashes else text

    def _redact_row(self, path: str, line: str) -> str:
        gone = self._eraser.erasure.fact_ids
        if log_owner(path) and not isinstance(row := fields_in(line.lstrip("\ufeff")), BadRow):
            about = ("id", "fact_id", "other_id" if row.get("op") in ("dispute", "settle") else "id")
            if any(str(row.get(field)) in gone for field in about):
                return ""
        if path.startswith(_REPORTS) and self._eraser.points_to_it(line):
            return ""
        return self._json(path, self._step(line) if _is_skill_log(path) else line)

    def _step(self, line: str) -> str:
        """What was approved stays approved, less the words that go."""
        if not (step := row_in(Step, line)) or not (edition := step.edition):
            return line
        whole = self._eraser.erasure.paths
        if edition.path in whole:
            return ""
        files = {path: self._hashes.get(old, old) for path, old in edition.files.items() if path not in whole}
        if files == edition.files:
            return line
        version = files[edition.path]
        redacted = edition_of(files, decode(self._skill_texts.get(version) or self._blob(version) or b""))
        self._hashes[edition.digest] = redacted.digest
        return as_line(step.model_copy(update={"edition": redacted}))

    def _json(self, path: str, text: str) -> str:
        eraser = self._eraser

        def in_report(said: str) -> str:
            return eraser.mark if eraser.points_to_it(said) else eraser.text(said)

        change = in_report if path.startswith(_REPORTS) else eraser.page
        if change(text) == text:
            return text
        try:
            fields = json.loads(text)
        except (ValueError, RecursionError):
            return change(text)
        if (changed := eraser.record(fields, change)) == fields:
            return text
        return json.dumps(changed, ensure_ascii=False, separators=(",", ":")) + "\n" * text.endswith("\n")


def _is_record(path: str) -> bool:
    return path.startswith(_RECORDS) and path.endswith((".json", ".jsonl"))


def _is_skill_log(path: str) -> bool:
    return (name := record_owner(path)) is not None and path == Records(name).log


def _as_text(content: bytes, change: Callable[[str], str]) -> bytes:
    """Every byte that is not changed stays, whatever the encoding."""
    marks = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
    encoding = marks.get(content[:2]) if len(content) % 2 == 0 else None
    way = (encoding, "surrogatepass") if encoding else ("utf-8", "surrogateescape")
    text = content.decode(*way)
    return content if (changed := change(text)) == text else changed.encode(*way)
