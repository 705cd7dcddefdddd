"""The footnote that leads from a fact on a page to where it was said."""

from collections.abc import Callable
from datetime import datetime

from wuphf_domain.memory.facts import Fact, Source
from wuphf_domain.wiki.markdown import as_plain_text, link

_MOST_SOURCES = 3


def footnote(label: str, fact: Fact, page: str, now: datetime, has_file: Callable[[str], bool]) -> str:
    sources = " ".join(_source(fact, each, page, has_file) for each in fact.sources[-_MOST_SOURCES:])
    return f"[^{label}]: {sources}{' Retired.' if fact.state(now) == 'retired' else ''}"


def _source(fact: Fact, source: Source, page: str, has_file: Callable[[str], bool]) -> str:
    day = f"{source.stated_at:%Y-%m-%d}"
    quote = f"“{as_plain_text(source.quote, 600)}” " if source.quote else ""
    if source.stated_by == "document":
        label = day
    else:
        speaker = "a person" if source.stated_by == "person" else "an agent"
        label = f"Stated by {speaker}{'' if source.quote else f' ({source.created_by})'}, {day}"
    if source.source_path and has_file(source.source_path):
        return f"{quote}{link(label, page, source.source_path, source.source_line)}."
    return f"{quote}{link(label, page, fact.path, fact.line)}."
