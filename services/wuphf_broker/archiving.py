"""The sweep that archives unused pages, and restoring one."""

import asyncio
import logging
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache

from pydantic import Field

from wuphf_broker.lookups import current_rows, earlier_receipt, find_file
from wuphf_broker.parts import Parts
from wuphf_broker.readership import PROJECTOR
from wuphf_bus.envelope import Origin
from wuphf_bus.faults import Raced
from wuphf_bus.requests import ask
from wuphf_bus.settings import Settings
from wuphf_domain.errors import Conflict, Refusal
from wuphf_domain.ids import derive_id
from wuphf_domain.office.reviews import OPEN
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.wiki import archive
from wuphf_domain.wiki.history import LISTED_PATHS
from wuphf_domain.wiki.readership import (
    SWEEPS_SUBJECT,
    ArchiveSwept,
    AskUnedited,
    SweepEvent,
    Unedited,
    WatchBegan,
)
from wuphf_domain.wiki.writes import Written
from wuphf_store.demand import paths_read
from wuphf_store.reviews import read_reviews

log = logging.getLogger(__name__)

# The first question after a start has the projector read all of git's log.
_LOG_SECONDS = 50
_AT_A_TIME = 64


class ArchiveSettings(Settings):
    archive_after_days: float = Field(default=90, gt=0, le=36_500)


@cache
def unused_for() -> timedelta:
    return timedelta(days=ArchiveSettings.load().archive_after_days)


async def begin_watch(parts: Parts) -> None:
    """Once in an office's life."""
    with suppress(Raced):
        began = WatchBegan(next_at=datetime.now(UTC) + archive.SWEEP_EVERY)
        await parts.bus.append(began, Origin(SYSTEM), expect=0)


async def sweep(parts: Parts, origin: Origin, sweep_id: str) -> ArchiveSwept:
    now, archived = datetime.now(UTC), list[str]()
    sweeps = await parts.bus.history(SWEEPS_SUBJECT, SweepEvent)
    for earlier in sweeps:
        if earlier.envelope.id == sweep_id and isinstance(earlier.payload, ArchiveSwept):
            return earlier.payload
    since = archive.unused_since(now, unused_for(), sweeps[0].envelope.time if sweeps else now)

    async def put_away(path: str, version: str) -> None:
        try:
            if (file := await find_file(parts, path)) and file.version == version:
                write = archive.archive_write(file, now)
                await parts.wiki.write(origin, derive_id(sweep_id, path, version), write)
                archived.append(path)
        except Refusal as refusal:
            log.warning("Not archived: %s", refusal.message)

    unused = list((await _unused(parts, since)).items()) if since else []
    for start in range(0, len(unused), _AT_A_TIME):
        await asyncio.gather(*(put_away(*each) for each in unused[start : start + _AT_A_TIME]))
    swept = ArchiveSwept(
        paths=tuple(sorted(archived)[:LISTED_PATHS]),
        path_count=len(archived),
        next_at=now + archive.SWEEP_EVERY,
    )
    await parts.bus.append(swept, origin, once=sweep_id)
    return swept


async def restore(parts: Parts, origin: Origin, request_id: str, path: str) -> Written:
    stub, write_id = await parts.wiki.read(path), derive_id(request_id, path)
    if kept_at := archive.archive_path_in(stub):
        write = archive.restore_write(origin.actor, stub, await parts.wiki.read(kept_at))
        return (await parts.wiki.write(origin, write_id, write)).written(path)
    if receipt := await earlier_receipt(parts, origin, write_id, path):
        return receipt.written(path)
    raise Conflict(f"'{path}' is not archived.")


async def _unused(parts: Parts, since: datetime) -> dict[str, str]:
    unedited = await ask(parts.bus, PROJECTOR, AskUnedited(since=since), Unedited, _LOG_SECONDS)
    async with current_rows(parts) as connection:
        in_use = await paths_read(connection, since)
        in_use |= {review.source_path for review in await read_reviews(connection, states=OPEN)}
    return {path: version for path, version in unedited.versions.items() if path not in in_use}
