"""What search knows of each passage. Postgres and OpenSearch hold the same entries, under the same ids.

A change to what a text's entries are needs a new `LAYOUT_VERSION` of the index, and a migration that has the
rows filled again.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from wuphf_domain.ids import derive_number
from wuphf_domain.memory.brief_page import for_search
from wuphf_domain.memory.facts import Fact
from wuphf_domain.memory.names import Ref, page_owner
from wuphf_domain.memory.predicates import predicate_of, value_key
from wuphf_domain.memory.rows import FactType
from wuphf_domain.office.commands import command_in
from wuphf_domain.office.messages import Message
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.retrieval.mentions import MOST_MENTIONS, capitalised_keys, key_of, key_of_link
from wuphf_domain.wiki.artifacts import ArtifactRecord
from wuphf_domain.wiki.front_matter import with_keys_blank
from wuphf_domain.wiki.links import Link, links_in
from wuphf_domain.wiki.markdown import as_read
from wuphf_domain.wiki.passages import Passage, passages, title_of
from wuphf_domain.wiki.paths import DocumentKind, stem_of
from wuphf_domain.wiki.promotion import ENTRY_KEYS
from wuphf_domain.wiki.search import HitType

# An answer follows its question, so more is kept of what came before.
_CHARACTERS_BEFORE, _CHARACTERS_AFTER = 400, 200

# The office's own front matter is not searched: it repeats a page's name, and would outrank what it says.
_PROMOTION_KEYS = ("promoted_from", *ENTRY_KEYS)
_ENTITY_PAGE_KEYS = (
    *_PROMOTION_KEYS,
    *("slug", "kind", "canonical_slug", "canonical_kind", "created_at", "created_by"),
    *("last_synthesized_sha", "last_synthesized_ts", "fact_count_at_synthesis"),
)
_SPEAKER = re.compile(
    r"(?:[\[(]?\d[\d:/ .,-]{3,24}[\])]? ?)?"
    r"\**([^\W\d][^\s:：*]{0,40}(?: [^\s:：*]{1,40}){0,2})\**(?::\** |：)"
)


class Entry(NamedTuple):
    id: int
    type: HitType
    path: str
    title: str
    line: int
    end_line: int
    text: str
    # Its place among the passages of its file, from 0.
    position: int = 0
    before: str = ""
    after: str = ""
    speaker: str = ""
    date: datetime | None = None
    # When it held, and when that was believed. A page has neither.
    valid_from: datetime | None = None
    valid_until: datetime | None = None
    known_from: datetime | None = None
    known_until: datetime | None = None
    fact_id: str | None = None
    fact_type: FactType | None = None
    # A fact's triplet. Both ends are keys of names.
    subject: str = ""
    predicate: str = ""
    object: str = ""
    # The keys of its links, and of all else in it that could be a name.
    mentions: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """A file's name finds its first passage, and only that. An artifact's file is named by a hash."""
        if self.position or self.type in ("fact", "message"):
            return ""
        stem = stem_of(self.path)
        return self.title.removeprefix(stem) if self.type == "artifact" else f"{self.title} {stem}"

    @property
    def meaning(self) -> str:
        """What is embedded. A speaker's name would make all that one person says seem alike."""
        if self.type == "fact":
            return f"{self.subject.replace('-', ' ')}: {as_read(self.text)}"
        label = _SPEAKER.match(self.text) if self.speaker and self.type != "message" else None
        return as_read(self.text[label.end() if label else 0 :])

    @property
    def digest(self) -> int:
        return derive_number(self.meaning)


def file_entries(
    path: str, kind: DocumentKind, text: str, record: ArtifactRecord | None = None
) -> list[Entry]:
    """An artifact's record changes no id."""
    title = title_of(path, text)
    content = with_keys_blank(text, _ENTITY_PAGE_KEYS if page_owner(path) else _PROMOTION_KEYS)
    found = [replace(each, text=kept) for each in passages(content) if (kept := for_search(each.text))]
    entries = _entries(found or [Passage(1, 1, title)], kind, path, title, _linking_lines(content))
    if record is None:
        return list(entries)
    came_in = record.recorded_at
    return [
        each._replace(
            title=record.title or title,
            date=record.date,
            valid_from=min(record.date, came_in),
            known_from=came_in,
        )
        for each in entries
    ]


def message_entries(message: Message) -> list[Entry]:
    """None for a command or the office's own notices, which would come back as evidence."""
    if message.sender == SYSTEM or ((command := command_in(message)) and command.name != "remember"):
        return []
    path, at = f"channels/{message.channel}/{message.id}", message.timestamp
    title, links = f"{message.sender} in #{message.channel}", _linking_lines(message.content)
    return [
        each._replace(speaker=key_of(message.sender), date=at, valid_from=at, known_from=at)
        for each in _entries(list(passages(message.content)), "message", path, title, links)
    ]


def fact_entries(facts: Iterable[Fact]) -> list[Entry]:
    """One for each stretch of time in which the same was believed of a fact."""
    return [
        _with_id(_fact_entry(fact)._replace(**belief._asdict()))
        for fact in facts
        for belief in fact.beliefs()
    ]


def _fact_entry(fact: Fact) -> Entry:
    triplet = fact.triplet
    thing = triplet and Ref.parse(triplet.object)
    names = [key_of(thing.slug)] if thing else capitalised_keys(fact.text)
    return Entry(
        id=0,
        type="fact",
        path=fact.path,
        title=str(fact.entity),
        line=fact.line,
        end_line=fact.line,
        text=fact.text,
        date=fact.confirmed_at,
        valid_from=fact.valid_from,
        fact_id=fact.id,
        fact_type=fact.type,
        subject=key_of(fact.slug),
        predicate=("not " * fact.negated + predicate_of(triplet.predicate).name) if triplet else "",
        object=key_of(value_key(triplet.object)) if triplet else "",
        mentions=_mentions(links_in(fact.text), fact.path, names),
    )


def _entries(
    found: Sequence[Passage], kind: HitType, path: str, title: str, linking: set[int]
) -> Iterator[Entry]:
    labels = [label[1] if (label := _SPEAKER.match(each.text)) else "" for each in found]
    # A label that comes once is a key, as in "Budget: 40,000".
    speakers = {label: key_of(label) for label, count in Counter(labels).items() if count > 1}
    for position, (passage, before, after) in enumerate(zip(found, *_surroundings(found), strict=True)):
        has_links = not linking.isdisjoint(range(passage.line, passage.end_line + 1))
        entry = Entry(
            id=0,
            type=kind,
            path=path,
            title=title,
            **vars(passage),
            position=position,
            before=before,
            after=after,
            speaker=speakers.get(labels[position], ""),
            mentions=_mentions(
                links_in(passage.text) if has_links else (), path, capitalised_keys(passage.text)
            ),
        )
        yield _with_id(entry)


def _surroundings(found: Sequence[Passage]) -> tuple[list[str], list[str]]:
    """For each passage, the whole words just before it and just after it."""
    whole, start = "\n".join(each.text for each in found), 0
    befores, afters = [], []
    for passage in found:
        end = start + len(passage.text)
        first, last = max(0, start - _CHARACTERS_BEFORE), end + _CHARACTERS_AFTER
        before, after = whole[first:start], whole[end:last]
        befores.append((before.split(" ", 1)[-1] if first else before).strip())
        afters.append((after.rsplit(" ", 1)[0] if last < len(whole) else after).strip())
        start = end + 1
    return befores, afters


def _linking_lines(text: str) -> set[int]:
    """Only the whole text shows whether a line is code."""
    return {link.line for link in links_in(text)}


def _mentions(links: Iterable[Link], path: str, names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*(key_of_link(link, path) for link in links), *names]))[:MOST_MENTIONS]


def _with_id(entry: Entry) -> Entry:
    """It follows from all that the entry holds, so one that an edit neither changes nor moves is kept."""
    return entry._replace(id=derive_number(json.dumps(entry, default=str)))
