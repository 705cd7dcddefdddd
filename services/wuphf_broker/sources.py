"""Keeping a source, for the routes, the tools and chat alike."""

import asyncio
from datetime import UTC, datetime

from wuphf_broker.wiki import Wiki
from wuphf_bus.envelope import Origin
from wuphf_domain.text import decode
from wuphf_domain.wiki.artifacts import Kept, Source, read_record, record_path, store_artifact
from wuphf_domain.wiki.writes import version_of


async def keep(wiki: Wiki, origin: Origin, write_id: str, source: Source, request_digest: str = "") -> Kept:
    # Masking a long text takes up to a second.
    stored = await asyncio.to_thread(
        store_artifact, source, origin.actor, datetime.now(UTC), write_id, origin.correlation_id
    )
    write = stored.write.model_copy(update={"request_digest": request_digest})
    receipt = await wiki.write(origin, write_id, write)
    is_new = all(receipt.versions[change.path] == version_of(change.content) for change in write.changes)
    return Kept(
        **dict(receipt.written(stored.path)),
        is_new=is_new or await _first_write(wiki, stored.path) == write_id,
        occurred_at=stored.record.occurred_at,
        masked=stored.masked,
    )


async def _first_write(wiki: Wiki, path: str) -> str | None:
    """So that a repeat of a request gets the answer that the first one did."""
    record = read_record(decode((await wiki.read(record_path(path))).content))
    return record.write_id if record else None
