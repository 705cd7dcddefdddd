"""Who last knew about a page, and which notebook entries are in demand."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from wuphf_broker.lookups import current_rows
from wuphf_broker.parts import Parts
from wuphf_bus.envelope import Origin
from wuphf_bus.requests import ask
from wuphf_domain.errors import Forbidden, Unavailable
from wuphf_domain.wiki.hints import WINDOW, Hint, hints
from wuphf_domain.wiki.notebooks import EVERY_NOTEBOOK, entry_path, owner_of, shelf_of
from wuphf_domain.wiki.paths import check_path, kind_of
from wuphf_domain.wiki.readership import AskLastWrite, DemandShown, LastKnown, PageRead, Read, Touch
from wuphf_domain.wiki.search import Hit
from wuphf_store.demand import demand_for_entries, last_read
from wuphf_store.reviews import read_reviews

PROJECTOR = "projector"
_ANSWER_SECONDS = 2


async def note_read(parts: Parts, reader: str, path: str) -> None:
    """For a route's `BackgroundTasks`, so that a read neither waits for its record nor fails with it."""
    if kind_of(path):
        event = PageRead(read=Read(path=path, reader=reader, at=datetime.now(UTC)))
        with suppress(Unavailable):
            await parts.bus.append(event, Origin(reader), once=event.sitting)


async def last_written(parts: Parts, path: str) -> Touch | None:
    with suppress(Unavailable):
        question = AskLastWrite(path=path)
        return (await ask(parts.bus, PROJECTOR, question, LastKnown, _ANSWER_SECONDS)).last_written
    return None


async def last_known(parts: Parts, path: str) -> LastKnown:
    """A page is shown without what cannot be told within two seconds."""

    async def read() -> Touch | None:
        with suppress(Unavailable, TimeoutError):
            async with asyncio.timeout(_ANSWER_SECONDS), current_rows(parts) as connection:
                return await last_read(connection, path)
        return None

    check_path(path)
    written, latest_read = await asyncio.gather(last_written(parts, path), read())
    return LastKnown(last_written=written, last_read=latest_read)


async def note_found(parts: Parts, origin: Origin, hits: Sequence[Hit]) -> None:
    """An agent's search has turned up entries in the notebooks of others."""
    if paths := sorted({hit.path for hit in hits if owner_of(hit.path) not in (None, origin.actor)}):
        await parts.bus.append(DemandShown(actor=origin.actor, signal="found", paths=tuple(paths)), origin)


async def flag_entries(parts: Parts, origin: Origin, given: Sequence[str]) -> None:
    if origin.actor != (await parts.aggregates.roster()).lead:
        raise Forbidden("Only the office's lead can flag an entry.")
    paths = [(await parts.wiki.read(entry_path(origin.actor, path))).path for path in given]
    await parts.bus.append(DemandShown(actor=origin.actor, signal="flagged", paths=tuple(paths)), origin)


async def promotion_hints(parts: Parts) -> list[Hint]:
    now = datetime.now(UTC)
    present = {entry.path for entry in await parts.wiki.catalog(["notebook"], shelf_of(EVERY_NOTEBOOK))}
    async with current_rows(parts) as connection:
        demand = [each for each in await demand_for_entries(connection, now - WINDOW) if each.path in present]
        reviews = await read_reviews(connection, of=list({each.path for each in demand}))
    return hints(demand, reviews, now)
