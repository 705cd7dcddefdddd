"""BM25 over passages."""

from typing import Any

from wuphf_domain.memory.facts import HALF_LIFE_DAYS
from wuphf_domain.wiki.search import Hit, SearchQuery
from wuphf_domain.wiki.words import comparable
from wuphf_retrieval.server import Index, opensearch_faults

# A fact keeps half its score however old it is, and the other half fades with its confidence. By the day, so
# that a search gives the same order twice.
_FADING = [
    {"filter": {"term": {"type": "fact"}}, "weight": 0.5},
    *(
        {
            "filter": {"term": {"fact_type": kind}},
            "exp": {"confirmed_at": {"origin": "now/d", "offset": "1d", "scale": f"{days}d", "decay": 0.5}},
            "weight": 0.5,
        }
        for kind, days in HALF_LIFE_DAYS.items()
    ),
]


async def search(index: Index, query: SearchQuery) -> list[Hit]:
    with opensearch_faults():
        found = await index.client.search(
            index=index.name, body=_request(query), params={"allow_partial_search_results": "false"}
        )
    return [Hit(score=hit["_score"], **hit["_source"]) for hit in found["hits"]["hits"]]


def _request(query: SearchQuery) -> dict[str, Any]:
    # A match query has no syntax, so whatever is typed stays words.
    words = comparable(query.q)
    filters: list[dict[str, Any]] = []
    if query.type:
        filters.append({"terms": {"type": query.type}})
    if query.under:
        filters.append({"prefix": {"path": query.under}})
    retired = [] if query.history else [{"range": {"valid_until": {"lte": "now"}}}]
    matches = [{"match": {field: words}} for field in ("words", "name")]
    found = {"bool": {"should": matches, "minimum_should_match": 1, "filter": filters, "must_not": retired}}
    return {
        "size": query.k,
        "query": {"function_score": {"query": found, "functions": _FADING, "score_mode": "sum"}},
        # Ties fall the same way after a rebuild.
        "sort": ["_score", "path", "line"],
        "track_total_hits": False,
        **({"collapse": {"field": "path"}} if query.group else {}),
    }
