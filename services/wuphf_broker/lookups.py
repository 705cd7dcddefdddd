"""Questions that notebooks, reviews and the archive all put to the rows and to the wiki."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from wuphf_broker.parts import Parts
from wuphf_bus.envelope import Origin
from wuphf_bus.streams import OFFICE
from wuphf_domain.errors import Conflict, NotFound
from wuphf_domain.operations import Positions
from wuphf_domain.wiki.history import WikiFile
from wuphf_domain.wiki.writes import FileChange, Receipt, WikiWrite
from wuphf_store.database import Connection
from wuphf_store.positions import once_caught_up


@asynccontextmanager
async def current_rows(parts: Parts) -> AsyncIterator[Connection]:
    """Rows that hold every event up to now."""
    head = await parts.bus.head(OFFICE)

    async def is_far_enough(positions: Positions) -> bool:
        return positions.office >= head

    async with once_caught_up(parts.database, is_far_enough) as connection:
        yield connection


async def find_file(parts: Parts, path: str) -> WikiFile | None:
    try:
        return await parts.wiki.read(path)
    except NotFound:
        return None


async def earlier_receipt(parts: Parts, origin: Origin, write_id: str, path: str) -> Receipt | None:
    """Whether a write has landed, for a repeat that can no longer work out what that write held.

    The writer answers a known id with its first commit. Otherwise it refuses this change, whatever the file.
    """
    impossible = FileChange(path=path, mode="keep", expected_version="none")
    try:
        return await parts.wiki.write(
            origin, write_id, WikiWrite(author=origin.actor, message="", changes=(impossible,))
        )
    except Conflict:
        return None
