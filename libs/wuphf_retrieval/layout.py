"""What the index holds, and how its text is analysed."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from wuphf_domain.ids import derive_id
from wuphf_domain.memory.brief_page import for_search
from wuphf_domain.memory.facts import Fact
from wuphf_domain.memory.names import page_owner
from wuphf_domain.office.messages import Message
from wuphf_domain.wiki.front_matter import with_keys_blank
from wuphf_domain.wiki.passages import Passage, passages, title_of
from wuphf_domain.wiki.paths import DocumentKind, stem_of
from wuphf_domain.wiki.promotion import ENTRY_KEYS
from wuphf_domain.wiki.words import comparable

# Raise it with any change to this file, to passages or to words: the index is then rebuilt. Entries are
# deleted by ids that are worked out again from the old text, so the old and the new code must agree on them.
LAYOUT_VERSION = 3

Entries = dict[str, dict[str, Any]]

# The office's own front matter is not searched: it repeats a page's name, and would outrank what it says.
_PROMOTION_KEYS = ("promoted_from", *ENTRY_KEYS)
_ENTITY_PAGE_KEYS = (
    *_PROMOTION_KEYS,
    *("slug", "kind", "canonical_slug", "canonical_kind", "created_at", "created_by"),
    *("last_synthesized_sha", "last_synthesized_ts", "fact_count_at_synthesis"),
)

# These see text that `comparable` has already folded and split.
_FILTERS = ["decimal_digit", "cjk_pairs", "asciifolding", "porter_stem"]
_WORDS = {"tokenizer": "standard", "filter": _FILTERS}
_TEXT = {"type": "text", "analyzer": "words", "search_analyzer": "query_words"}

SETTINGS = {
    # One shard applies writes in order, which lets a position stand for all that was written before it.
    "number_of_shards": 1,
    "auto_expand_replicas": "0-1",
    "refresh_interval": "200ms",
    "analysis": {
        "filter": {
            "cjk_pairs": {"type": "cjk_bigram", "output_unigrams": True},
            # A query may have 1,024 clauses, over all its fields.
            "not_too_many": {"type": "limit", "max_token_count": 400},
        },
        "analyzer": {"words": _WORDS, "query_words": _WORDS | {"filter": [*_FILTERS, "not_too_many"]}},
    },
}
MAPPINGS = {
    "_meta": {"layout": LAYOUT_VERSION},
    "_source": {"excludes": ["words", "name"]},
    # Other fields are stored and not searched.
    "dynamic": False,
    "properties": {
        "type": {"type": "keyword"},
        "path": {"type": "keyword"},
        "line": {"type": "integer"},
        "fact_type": {"type": "keyword"},
        "confirmed_at": {"type": "date"},
        "valid_until": {"type": "date"},
        "words": _TEXT,
        "name": _TEXT,
    },
}


def file_entries(path: str, kind: DocumentKind, text: str) -> Entries:
    title = title_of(path, text)
    # An artifact's file is named by a hash. Another's name finds its first passage, and only that.
    name = "" if kind == "artifact" else comparable(f"{title} {stem_of(path)}")
    content = with_keys_blank(text, _ENTITY_PAGE_KEYS if page_owner(path) else _PROMOTION_KEYS)
    found = [replace(each, text=kept) for each in passages(content) if (kept := for_search(each.text))]
    return _entries(found or [Passage(1, 1, title)], {"type": kind, "path": path, "title": title}, name)


def fact_entries(facts: Iterable[Fact]) -> Entries:
    return {derive_id(entry): entry for entry in map(_fact_entry, facts)}


def _fact_entry(fact: Fact) -> dict[str, Any]:
    # One that was never true has ended, even if its start is yet to come.
    until = fact.valid_until and (fact.valid_until if fact.valid_until > fact.valid_from else fact.created_at)
    return {
        "type": "fact",
        "path": fact.path,
        "title": str(fact.entity),
        "line": fact.line,
        "end_line": fact.line,
        "text": fact.text,
        "fact_id": fact.id,
        "fact_type": fact.type,
        "confirmed_at": fact.confirmed_at.isoformat(),
        "valid_until": until and until.isoformat(),
        # "Prefers email" must be found by the name of whom it is about.
        "words": comparable(f"{fact.slug} {fact.text}"),
    }


def message_entries(message: Message) -> Entries:
    source = {
        "type": "message",
        "path": f"channels/{message.channel}/{message.id}",
        "title": f"{message.sender} in #{message.channel}",
        "channel": message.channel,
        "message_id": message.id,
    }
    return _entries(passages(message.content), source)


def _entries(found: Iterable[Passage], source: dict[str, Any], name: str = "") -> Entries:
    """An entry's id follows from all that it holds, so an edit touches only the entries that it changes."""
    entries: Entries = {}
    pieces_on_line: Counter[int] = Counter()
    for passage in found:
        entry = source | vars(passage) | {"words": comparable(passage.text), "name": "" if entries else name}
        pieces_on_line[passage.line] += 1
        entries[derive_id(entry, pieces_on_line[passage.line])] = entry
    return entries
