"""Taking in what the original logged in an adopted wiki. Each start tries; nothing is added twice."""

import logging
from contextlib import suppress
from datetime import UTC, datetime

from wuphf_broker.lookups import find_file
from wuphf_broker.parts import Parts
from wuphf_bus.consumers import Durable, consume, singly
from wuphf_bus.envelope import Origin, Recorded
from wuphf_bus.faults import Raced, patiently
from wuphf_bus.requests import ask
from wuphf_bus.wiki import WRITER
from wuphf_domain.errors import Refusal, Unavailable
from wuphf_domain.office.reviews import CarryOver, review_subject
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.wiki import original_logs
from wuphf_domain.wiki.history import Head, ReadHead

log = logging.getLogger(__name__)

_JOBS = Durable("carry-over", CarryOver().subject, CarryOver)


async def carry_over_logs(parts: Parts) -> None:
    async def on_job(job: Recorded[CarryOver]) -> None:
        # The original leaves its logs uncommitted, and the writer commits them as it opens the wiki.
        if blocked := (await ask(parts.bus, WRITER, ReadHead(), Head)).blocked:
            raise Unavailable(blocked)
        await _reads(parts, job.envelope.effect_by(SYSTEM))
        await _reviews(parts, job.envelope.effect_by(SYSTEM))

    # As a job, so that the office is not idle before it is done.
    await patiently(lambda: parts.bus.append(CarryOver(), Origin(SYSTEM)))
    await consume(parts.bus, _JOBS, singly(on_job))


async def _reads(parts: Parts, origin: Origin) -> None:
    for reads in original_logs.logged_reads(await _log(parts, original_logs.READS_LOG)):
        with suppress(Raced):
            await parts.bus.append(reads, origin, expect=0)


async def _reviews(parts: Parts, origin: Origin) -> None:
    roster = await parts.aggregates.roster()
    for logged in original_logs.open_logged_reviews(await _log(parts, original_logs.REVIEWS_LOG)):
        if await parts.bus.last_sequence(review_subject(logged.id)):
            continue
        try:
            entry = await parts.wiki.read(logged.source_path)
            opened = original_logs.carry_over(logged, entry, roster, datetime.now(UTC))
        except Refusal as refusal:
            log.warning("The review %s is not carried over: %s", logged.id, refusal.message)
            continue
        with suppress(Raced):
            await parts.bus.append(opened, origin, expect=0)


async def _log(parts: Parts, path: str) -> bytes:
    try:
        return file.content if (file := await find_file(parts, path)) else b""
    except Refusal as refusal:
        log.warning("Not carried over: %s", refusal.message)
        return b""
