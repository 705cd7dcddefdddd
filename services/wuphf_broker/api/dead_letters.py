"""Work that was given up on, and trying it again."""

from contextlib import suppress

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import WithParts
from wuphf_bus.bus import Bus
from wuphf_bus.dead_letters import dead_letters, drop, retry
from wuphf_bus.envelope import Recorded
from wuphf_domain.errors import NotFound
from wuphf_domain.operations import DeadLetter, FailedJob, FailedJobDetail
from wuphf_domain.text import decode

router = APIRouter(tags=["operations"])


class FailedJobs(BaseModel):
    dead_letters: list[FailedJob]


class Chosen(Body):
    ids: list[int] = Field(min_length=1, max_length=10_000)


@router.get("/dead-letters")
async def list_dead_letters(parts: WithParts) -> FailedJobs:
    return _shown(await dead_letters(parts.bus))


@router.get("/dead-letters/{number}")
async def read_dead_letter(number: int, parts: WithParts) -> FailedJobDetail:
    """With the message that failed."""
    (buried,) = await _find(parts.bus, [number])
    envelope, letter, body = buried.envelope, buried.payload, buried.payload.body
    # A large body waits in the object store, from which it expires.
    with suppress(NotFound):
        body = await parts.bus.bodies.unpack(body)
    return FailedJobDetail(
        **dict(letter.shown(number, envelope.time)),
        correlation_id=None if envelope.correlationid == envelope.id else envelope.correlationid,
        subject=letter.original_subject,
        body=decode(body),
    )


@router.post("/dead-letters/retry")
async def retry_dead_letters(chosen: Chosen, parts: WithParts) -> FailedJobs:
    for buried in (letters := await _find(parts.bus, chosen.ids)):
        await retry(parts.bus, buried)
    return _shown(letters)


@router.post("/dead-letters/drop")
async def drop_dead_letters(chosen: Chosen, parts: WithParts) -> FailedJobs:
    """A source that was given up on stays searchable, and is not read again."""
    for buried in (letters := await _find(parts.bus, chosen.ids)):
        await drop(parts.bus, buried)
    return _shown(letters)


async def _find(bus: Bus, ids: list[int]) -> list[Recorded[DeadLetter]]:
    letters = {letter.sequence: letter for letter in await dead_letters(bus)}
    if unknown := [each for each in ids if each not in letters]:
        raise NotFound(f"There is no dead letter {unknown[0]}.")
    return [letters[each] for each in dict.fromkeys(ids)]


def _shown(letters: list[Recorded[DeadLetter]]) -> FailedJobs:
    return FailedJobs(
        dead_letters=[each.payload.shown(each.sequence, each.envelope.time) for each in letters]
    )
