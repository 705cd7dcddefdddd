"""What the index holds, and how its text is analysed."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from wuphf_domain.ids import derive_id
from wuphf_domain.office.messages import Message
from wuphf_domain.wiki.passages import Passage, passages, title_of
from wuphf_domain.wiki.paths import DocumentKind, stem_of
from wuphf_domain.wiki.words import comparable

# Raise it with any change to this file, to passages or to words: the index is then rebuilt. Entries are
# deleted by ids that are worked out again from the old text, so the old and the new code must agree on them.
LAYOUT_VERSION = 1

Entries = dict[str, dict[str, Any]]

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
        "words": _TEXT,
        "name": _TEXT,
    },
}


def file_entries(path: str, kind: DocumentKind, text: str) -> Entries:
    title = title_of(path, text)
    # An artifact's file is named by a hash. Another's name finds its first passage, and only that.
    name = "" if kind == "artifact" else comparable(f"{title} {stem_of(path)}")
    found = list(passages(text)) or [Passage(1, 1, title)]
    return _entries(found, {"type": kind, "path": path, "title": title}, name)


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
