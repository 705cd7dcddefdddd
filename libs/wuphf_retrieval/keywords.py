"""What a search asks of OpenSearch: BM25 over each passage, and over the passage with what surrounds it."""

import asyncio
from collections.abc import Collection
from typing import Any

from wuphf_domain.retrieval.entries import Entry
from wuphf_domain.retrieval.periods import Period
from wuphf_domain.retrieval.question import Question
from wuphf_domain.retrieval.scope import EVERY_TYPE, Scope
from wuphf_domain.wiki.words import comparable
from wuphf_retrieval.layout import entry_in
from wuphf_retrieval.server import Index, opensearch_faults

Clause = dict[str, Any]

_SECONDS = 3
# Against 1 for the passage with its surroundings.
_OWN_WORDS = 0.3


async def match(index: Index, question: Question, scope: Scope, count: int) -> dict[int, float]:
    """Scores by id. Exact parts and dates are looked for apart, since BM25 may rank their passages low."""
    phrases = [
        {"match_phrase": {field: comparable(part)}} for part in question.exact for field in ("words", "name")
    ]
    dated = [_during(each.widened()) for each in question.periods]
    days = [_during(each) for each in question.periods if each.is_short]
    filters = _filters(scope)
    requests = [
        _request(question, [*filters, _any_of(clauses)], count) for clauses in (phrases, dated) if clauses
    ]
    if days:
        requests.append(_request(question, [*filters, _any_of(days)], question.query.k, needs_a_word=False))
    # An identifier's parts, found apart, are not it.
    if not question.is_only_exact:
        requests.append(_request(question, filters, count))
    searches = (_search(index, request) for request in requests)
    return {key: score for found in await asyncio.gather(*searches) for key, score in found.items()}


async def match_each_file(index: Index, question: Question, scope: Scope) -> dict[int, float]:
    """The best entry of each file. It is slower than `match`, which can skip what will not make the cut."""
    request = _request(question, _filters(scope), question.query.k)
    return await _search(index, request | {"collapse": {"field": "path"}})


async def read_entries(index: Index, ids: Collection[int]) -> list[Entry]:
    found = await index.documents(list(map(str, ids)), request_timeout=_SECONDS)
    return [entry_in(document["_source"]) for document in found if document.get("found")]


async def _search(index: Index, request: Clause) -> dict[int, float]:
    options = {
        "allow_partial_search_results": "false",
        "filter_path": "hits.hits.sort",
        "request_timeout": _SECONDS,
    }
    with opensearch_faults():
        found = await index.client.search(index=index.name, body=request, params=options)
    return {hit["sort"][1]: hit["sort"][0] for hit in found.get("hits", {}).get("hits", ())}


def _request(question: Question, filters: list[Clause], count: int, *, needs_a_word: bool = True) -> Clause:
    fields = {"words": _OWN_WORDS, "name": _OWN_WORDS}
    if question.uses("neighbours") and not question.is_one_term:
        fields["around"] = 1
    # A match query has no syntax, so whatever is typed stays words.
    matches = [
        {"match": {name: {"query": question.keywords, "boost": boost}}} for name, boost in fields.items()
    ]
    return {
        "size": count,
        "query": {"bool": {"should": matches, "minimum_should_match": int(needs_a_word), "filter": filters}},
        # Ties fall the same way after a rebuild, and no stored field has to be unpacked to learn an id.
        "sort": ["_score", "id"],
        "stored_fields": "_none_",
        "track_total_hits": False,
    }


def _filters(scope: Scope) -> list[Clause]:
    filters: list[Clause] = []
    if scope.types != EVERY_TYPE:
        filters.append({"terms": {"type": scope.types}})
    if scope.under:
        filters.append({"prefix": {"path": scope.under}})
    outside: list[Clause] = [] if scope.known_at else [{"exists": {"field": "known_until"}}]
    if scope.not_under:
        outside.append({"prefix": {"path": scope.not_under}})
    for name, moment in (("valid", scope.held_at), ("known", scope.known_at)):
        if moment:
            outside.append({"range": {f"{name}_from": {"gt": moment.isoformat()}}})
            outside.append({"range": {f"{name}_until": {"lte": moment.isoformat()}}})
    return [*filters, {"bool": {"must_not": outside}}]


def _during(period: Period) -> Clause:
    return {"range": {"date": {"gte": period.start.isoformat(), "lt": period.end.isoformat()}}}


def _any_of(clauses: list[Any]) -> Clause:
    return {"bool": {"should": clauses, "minimum_should_match": 1}}
