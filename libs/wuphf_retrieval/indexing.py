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

_DRAFT, _REPLACED, _WRITES = ".draft", ".replaced", ".writes"
_BULK_BYTES = 4 * 1024 * 1024
# Only one index of an alias can have this. So a creation that was cancelled on its way, and lands as a draft
# takes the name, cannot leave that name with two indices, which no read could use.
_SOLE_HOLDER = {"is_write_index": True}


def draft_of(index: Index) -> Index:
    return Index(index.client, index.name + _DRAFT)


async def exists(index: Index) -> bool:
    return bool(await _behind(index))


async def drop(index: Index) -> None:
    for name in await _behind(index):
        with opensearch_faults():
            await index.client.indices.delete(index=name, params={"ignore_unavailable": "true"})


async def replace_with_draft(index: Index) -> None:
    """The name moves in one step, so that every search meets one or the other. Safe to repeat.

    The old index goes afterwards: in the same step, its shard would close while the name still led to it.
    """
    draft, replaced = draft_of(index), _replaced_of(index)
    for new in await _behind(draft):
        actions = [
            *(action for old in await _behind(index) for action in _renaming(old, index, replaced)),
            *_renaming(new, draft, index, **_SOLE_HOLDER),
        ]
        with opensearch_faults():
            await index.client.indices.refresh(index=new)
            await index.client.indices.update_aliases(body={"actions": actions})
    await drop(replaced)


def _replaced_of(index: Index) -> Index:
    return Index(index.client, index.name + _REPLACED)


def _renaming(real_name: str, before: Index, after: Index, **options: bool) -> list[dict[str, Any]]:
    return [
        {"remove": {"index": real_name, "alias": before.name}},
        {"add": {"index": real_name, "alias": after.name, **options}},
    ]


async def _behind(index: Index) -> dict[str, Any]:
    """Its name is an alias. This is the index that it stands for, if any, by its real name."""
    with opensearch_faults():
        found: dict[str, Any] = await index.client.indices.get(
            index=index.name, params={"ignore_unavailable": "true"}
        )
    return found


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
        # A crash may have left it, with text that has been purged.
        await drop(_replaced_of(index))
        for existing in (await _behind(index)).values():
            if existing["mappings"].get("_meta", {}).get("layout") == LAYOUT_VERSION:
                return cls(index, next(name for name in existing["aliases"] if name.endswith(_WRITES)))
        await drop(index)
        name = f"{index.name.removesuffix(_DRAFT)}.{uuid.uuid4().hex[:12]}"
        aliases: dict[str, Any] = {index.name: _SOLE_HOLDER, (alias := name + _WRITES): {}}
        with opensearch_faults():
            await index.client.indices.create(
                index=name, body={"settings": SETTINGS, "mappings": MAPPINGS, "aliases": aliases}
            )
        return cls(index, alias)

    async def save_office_position(self, sequence: int) -> None:
        await self.change({OFFICE_POSITION: {"office": sequence}}, show_now=True)

    async def save_wiki_position(self, position: WikiPosition) -> None:
        await self.change({WIKI_POSITION: {"wiki": position.model_dump()}}, show_now=position.toward is None)

    async def change(self, added: Documents, removed: Iterable[str] = (), *, show_now: bool = False) -> None:
        results = async_streaming_bulk(
            self._index.client,
            _actions(added, removed),
            chunk_size=2000,
            max_chunk_bytes=_BULK_BYTES,
            raise_on_error=False,
            yield_ok=False,
            index=self._alias,
            params={"require_alias": "true", "refresh": "true" if show_now else "false"},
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
