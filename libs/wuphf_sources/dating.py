"""A source's own date. It follows from the file's name and bytes alone, so a second reading agrees."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import islice

from wuphf_domain.dates import read_date
from wuphf_domain.errors import Invalid
from wuphf_domain.text import one_line
from wuphf_domain.wiki.front_matter import body_of, read_text

_HEAD_LINES = 8
_LONGEST_HEADING = 120
_LANGUAGES = ("de", "fr", "es", "pt", "it", "nl", "sv", "da", "nb", "fi", "pl", "cs", "tr", "ru", "uk")

_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"(?:0?[1-9]|1[0-2])", r"(?:0?[1-9]|[12]\d|3[01])"
_WORD = r"[^\W\d_]{3,12}\.?"
_IN_FIGURES = re.compile(
    rf"""(?<!\d)(?:
        (?P<year_first>
          {_YEAR} (?: (?P<mark>[-_./ ]) {_MONTH} (?P=mark) | \s?[年년]\s? {_MONTH} [月월]\s? ) {_DAY}
        )
      | (?P<compact> {_YEAR} (?:0[1-9]|1[0-2]) (?:0[1-9]|[12]\d|3[01]) )
      | {_DAY} (?P<other_mark>[-_./]) [ ]? {_DAY} (?P=other_mark) [ ]? {_YEAR}
      | {_DAY} / {_DAY} / \d\d
    )(?!\d)""",
    re.VERBOSE,
)
_IN_WORDS = (
    re.compile(rf"(?<!\d){_DAY}(?:st|nd|rd|th|er|\.)?[ _-](?:of |de )?{_WORD},?[ _-](?:de )?{_YEAR}(?!\d)"),
    re.compile(rf"(?<![^\W_]){_WORD}[ _-]{_DAY}(?:st|nd|rd|th)?,?[ _-]{_YEAR}(?!\d)"),
)
_LABELLED = re.compile(
    r"\W*(?:date|dated|created|when|datum|fecha|data|дата|日付|日期)[*_ ]*[:：]", re.IGNORECASE
)
_SENTENCE_END = tuple(".!?。！？")


def own_date(file_name: str, text: str, created_at: datetime | None = None) -> datetime | None:
    """From front matter, the file's name, the first lines, or else the document's metadata."""
    unclear: tuple[str, str, ValueError] | None = None
    for place, written in _written_dates(file_name, text):
        try:
            date = _read(written)
        except ValueError as error:
            unclear = unclear or (place, written, error)
            continue
        if unclear is None or _settles(date, unclear[1]):
            return date
    if unclear:
        place, written, why = unclear
        raise Invalid(
            f"The date '{one_line(written, 80)}' in {place} {why}, "
            "or ingest this one alone with --date (`date` in the API)."
        )
    return created_at


def _written_dates(file_name: str, text: str) -> Iterator[tuple[str, str]]:
    for key in ("date", "created"):
        # Without a figure it is a template's blank, such as {{date}}.
        if re.search(r"\d", value := read_text(text, key)[:_LONGEST_HEADING]):
            yield "its front matter", value if _is_date(value) else next(_dates_in(value), value)
    yield from (("its name", written) for written in _dates_in(file_name))
    lines = (line[0].strip() for line in re.finditer(r"\S.*", body_of(text)))
    for number, line in enumerate(islice(lines, _HEAD_LINES)):
        if len(line) <= _LONGEST_HEADING:
            is_title = number == 0 and (line.startswith("#") or not line.endswith(_SENTENCE_END))
            for written in _dates_in(line, anywhere=is_title or bool(_LABELLED.match(line))):
                yield "its first lines", written


def _dates_in(line: str, *, anywhere: bool = True) -> Iterator[str]:
    """Unless `anywhere`, only one that stands alone: a date in a sentence is about something else."""
    for pattern in (_IN_FIGURES, *_IN_WORDS):
        for found in pattern.finditer(line):
            rest = f"{line[: found.start()]} {line[found.end() :]}"
            is_alone = not re.search(r"[^\W\d_]{2}", re.sub(r"(?i)\b(?:[a-z]{3,6}day|[ap]m)\b", "", rest))
            # "Sprint 12 2026" is no date, while 30/02/2026 is a wrong one.
            if (anywhere or is_alone) and (pattern is _IN_FIGURES or _is_date(found[0])):
                yield found[0]


def _is_date(written: str) -> bool:
    try:
        _read(written)
    except ValueError:
        return False
    return True


def _read(written: str) -> datetime:
    if (found := _IN_FIGURES.fullmatch(written)) and not found["compact"]:
        return read_date(("-" if found["year_first"] else "/").join(re.findall(r"\d+", written)))
    try:
        return read_date(written.replace("_", " "))
    except ValueError:
        if _IN_WORDS[0].fullmatch(written) and (date := _in_another_language(written)):
            return date
        raise


def _in_another_language(written: str) -> datetime | None:
    import dateparser

    return dateparser.parse(
        re.sub("[_-]", " ", written),
        languages=list(_LANGUAGES),
        settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
    )


def _settles(date: datetime, unclear: str) -> bool:
    """Whether a clear date is one of those that the unclear one could mean."""
    figures = [int(figure) for figure in re.findall(r"\d+", unclear)[:3]]
    return sorted(figures[:2]) == sorted((date.day, date.month)) and figures[-1] % 100 == date.year % 100
