"""What has not been asked about yet."""

import asyncio
from functools import lru_cache

from wuphf_bus.library import RemoteLibrary
from wuphf_domain.learning.leads import Lead, Piece, failure_leads, failures_among, note_leads
from wuphf_store import learning
from wuphf_store.database import Database
from wuphf_store.work import read_tasks

_LATEST_TASKS = 200


async def open_leads(library: RemoteLibrary, database: Database) -> list[Lead]:
    """Failures and notes come first, so that a large import of pages does not keep them waiting."""
    runs = await library.failed_runs()
    async with database.transaction() as connection:
        pages, notes = await learning.unscanned_pages(connection), await learning.notes(connection)
        tasks = await read_tasks(connection, ["blocked"], _LATEST_TASKS)
        grouped = await asyncio.to_thread(
            lambda: [*failure_leads(failures_among(runs, tasks)), *_grouped(notes)]
        )
        unasked = await learning.unscanned(connection, [lead.key for lead in grouped])
    return [*(lead for lead in grouped if lead.key in unasked), *(Lead("page", (page,)) for page in pages)]


@lru_cache(maxsize=1)
def _grouped(notes: tuple[Piece, ...]) -> list[Lead]:
    return list(note_leads(notes))
