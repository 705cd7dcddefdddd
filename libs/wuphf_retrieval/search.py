"""BM25 over passages."""

from typing import Any

from wuphf_domain.wiki.search import Hit, SearchQuery
from wuphf_domain.wiki.words import comparable
from wuphf_retrieval.server import Index, opensearch_faults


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
    matches = [{"match": {field: words}} for field in ("words", "name")]
    return {
        "size": query.k,
        "query": {"bool": {"should": matches, "minimum_should_match": 1, "filter": filters}},
        # Ties fall the same way after a rebuild.
        "sort": ["_score", "path", "line"],
        "track_total_hits": False,
        **({"collapse": {"field": "path"}} if query.group else {}),
    }
