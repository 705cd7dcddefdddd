"""Filling the index. Only the projector does."""

import logging
import uuid
from collections.abc import Iterable, Iterator
from typing import Any, Self

from opensearchpy.helpers import async_streaming_bulk

from wuphf_domain.errors import Unavailable
from wuphf_domain.wiki.history import WikiPosition
from wuphf_retrieval.layout import LAYOUT_VERSION, MAPPINGS, SETTINGS, Documents
from wuphf_retrieval.server import OFFICE_POSITION, WIKI_POSITION, Index, opensearch_faults

log = logging.getLogger(__name__)

_BULK_BYTES = 4 * 1024 * 1024


async def drop(index: Index) -> None:
    with opensearch_faults():
        await index.client.indices.delete(index=index.name, params={"ignore_unavailable": "true"})


class IndexWriter:
    """Writes through an alias that only this incarnation of the index has.

    A write that was on its way when the index was dropped then fails. By name, it would create an index with
    no mappings, or tell the next one that it holds what it does not.
    """

    def __init__(self, index: Index, alias: str) -> None:
        self._index = index
        self._alias = alias

    @classmethod
    async def prepare(cls, index: Index) -> Self:
        indices = index.client.indices
        with opensearch_faults():
            found = await indices.get(index=index.name, params={"ignore_unavailable": "true"})
            existing = found.get(index.name, {})
            if existing.get("mappings", {}).get("_meta", {}).get("layout") == LAYOUT_VERSION:
                return cls(index, next(name for name in existing["aliases"] if "-writes-" in name))
            await drop(index)
            alias = f"{index.name}-writes-{uuid.uuid4().hex[:12]}"
            await indices.create(
                index=index.name, body={"settings": SETTINGS, "mappings": MAPPINGS, "aliases": {alias: {}}}
            )
        return cls(index, alias)

    async def save_office_position(self, sequence: int) -> None:
        await self.change({OFFICE_POSITION: {"office": sequence}})

    async def save_wiki_position(self, position: WikiPosition) -> None:
        await self.change({WIKI_POSITION: {"wiki": position.model_dump()}})

    async def change(self, added: Documents, removed: Iterable[str] = ()) -> None:
        results = async_streaming_bulk(
            self._index.client,
            _actions(added, removed),
            chunk_size=2000,
            max_chunk_bytes=_BULK_BYTES,
            raise_on_error=False,
            yield_ok=False,
            index=self._alias,
            params={"require_alias": "true"},
        )
        with opensearch_faults():
            async for _, result in results:
                (outcome,) = result.values()
                if outcome["status"] == 400:
                    log.error("OpenSearch refuses an entry, which will not be found: %s", outcome["error"])
                elif "error" in outcome:
                    raise Unavailable(
                        f"OpenSearch takes no writes at the moment: {outcome['error']['type']}."
                    )


def _actions(added: Documents, removed: Iterable[str]) -> Iterator[dict[str, Any]]:
    yield from ({"_op_type": "delete", "_id": entry_id} for entry_id in removed)
    yield from ({"_id": entry_id, "_source": entry} for entry_id, entry in added.items())
