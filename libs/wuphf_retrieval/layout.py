"""What the index holds, and how its text is analysed."""

from typing import Any

from pydantic import TypeAdapter

from wuphf_domain.retrieval.entries import Entry
from wuphf_domain.wiki.words import comparable, words_of

# Raise it with any change to this file, to entries, passages or words: the index is then rebuilt. Entries are
# deleted by ids that are worked out again from the old text, so the old and the new code must agree on them.
LAYOUT_VERSION = 6

Documents = dict[str, dict[str, Any]]

_ENTRY = TypeAdapter(Entry)
_TIMES = ("date", "valid_from", "valid_until", "known_from", "known_until")

# These see text that `comparable` has already folded and split.
_FILTERS = ["decimal_digit", "cjk_pairs", "asciifolding", "porter_stem"]
_WORDS = {"tokenizer": "standard", "filter": _FILTERS}
_TEXT = {"type": "text", "analyzer": "words", "search_analyzer": "query_words"}

SETTINGS = {
    # One shard applies writes in order, which lets a position stand for all that was written before it.
    "number_of_shards": 1,
    "auto_expand_replicas": "0-1",
    # Only for a long step. Each that ends asks for a refresh itself.
    "refresh_interval": "5s",
    # Or a position that is saved after a crash could stand for entries that the crash lost.
    "translog.durability": "request",
    "analysis": {
        "filter": {
            "cjk_pairs": {"type": "cjk_bigram", "output_unigrams": True},
            # A query may have 1,024 clauses, over all its fields.
            "not_too_many": {"type": "limit", "max_token_count": 240},
        },
        "analyzer": {"words": _WORDS, "query_words": _WORDS | {"filter": [*_FILTERS, "not_too_many"]}},
    },
}
MAPPINGS = {
    "_meta": {"layout": LAYOUT_VERSION},
    "_source": {"includes": ["entry", "office", "wiki"]},
    # Other fields are stored and not searched.
    "dynamic": False,
    "properties": {
        "id": {"type": "long", "index": False},
        "type": {"type": "keyword"},
        "path": {"type": "keyword"},
        **{name: {"type": "date"} for name in _TIMES},
        "words": _TEXT,
        "around": _TEXT | {"index_options": "freqs"},
        "name": _TEXT,
    },
}


def document_of(entry: Entry) -> dict[str, Any]:
    # "Prefers email" must be found by the name of whom it is about.
    words = comparable(f"{entry.subject} {entry.text}")
    # And "lives in the capital" by the value that was recorded with it.
    if entry.object and not set(words_of(entry.object)) <= set(words_of(words)):
        words += f" {entry.object}"
    times = {name: time.isoformat() for name in _TIMES if (time := getattr(entry, name))}
    return times | {
        "entry": _ENTRY.dump_python(entry._replace(mentions=()), mode="json"),
        "id": entry.id,
        "type": entry.type,
        "path": entry.path,
        "words": words,
        "around": f"{comparable(entry.before or entry.predicate)} {words} {comparable(entry.after)}",
        "name": comparable(entry.name),
    }


def entry_in(document: dict[str, Any]) -> Entry:
    return _ENTRY.validate_python(document["entry"])
