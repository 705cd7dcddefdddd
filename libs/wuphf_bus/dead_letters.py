"""Where a message goes that its consumer cannot handle, so that the rest keep moving."""

import logging
from contextlib import suppress

from nats.aio.msg import Msg

from wuphf_bus.bodies import INLINE_BYTES
from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Origin, Recorded, seal, unseal
from wuphf_bus.faults import Raced, nats_faults
from wuphf_bus.streams import DEAD, WORK
from wuphf_domain.errors import Invalid
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.operations import ChoreDue, DeadLetter
from wuphf_domain.payloads import Payload
from wuphf_domain.text import one_line

log = logging.getLogger(__name__)


async def bury(bus: Bus, consumer: str, message: Msg, reason: str) -> None:
    letter = DeadLetter(
        consumer=consumer,
        stream=message.metadata.stream,
        sequence=message.metadata.sequence.stream,
        original_subject=message.subject,
        reason=one_line(reason, 1000),
        # The office itself sends nothing longer.
        body=message.data[:INLINE_BYTES],
    )
    await _append(bus, letter, _origin_of_failure(letter.body))


async def bury_chore(bus: Bus, due: ChoreDue, reason: str) -> None:
    await _append(bus, _letter_for(due, reason, seal(due, Origin(SYSTEM), bus.name)), Origin(SYSTEM))


async def is_buried(bus: Bus, due: ChoreDue) -> bool:
    return bool(await bus.last_sequence(_letter_for(due).subject))


async def dead_letters(bus: Bus) -> list[Recorded[DeadLetter]]:
    return await bus.history("dead.>", DeadLetter)


async def retry(bus: Bus, buried: Recorded[DeadLetter]) -> None:
    """Hand it to its consumer again. If it fails again, it is a new dead letter."""
    letter = buried.payload
    if not letter.can_be_retried:
        raise Invalid(f"Dead letter {buried.sequence} is an event, and sending it again would double it.")
    # A chore is passed over while its letter stands, and stays owed without one. Other work is only here.
    if letter.chore:
        await _delete(bus, buried)
    with nats_faults():
        await bus.jetstream.publish(letter.original_subject, letter.body)
    if not letter.chore:
        await _delete(bus, buried)


async def drop(bus: Bus, buried: Recorded[DeadLetter]) -> None:
    if chore := buried.payload.chore:
        await bus.append(ChoreDue(worker=buried.payload.consumer, chore=chore, give_up=True), Origin(SYSTEM))
    await _delete(bus, buried)


async def _delete(bus: Bus, buried: Recorded[DeadLetter]) -> None:
    with nats_faults():
        await bus.jetstream.delete_msg(DEAD, buried.sequence)


def _letter_for(due: ChoreDue, reason: str = "", body: bytes = b"") -> DeadLetter:
    return DeadLetter(
        consumer=due.worker,
        stream=WORK,
        sequence=0,
        chore=due.chore,
        original_subject=due.subject,
        reason=one_line(reason, 1000),
        body=body,
    )


def _origin_of_failure(body: bytes) -> Origin:
    """A letter joins the chain of its message, if that can be read."""
    with suppress(Invalid):
        return unseal(body, Payload).envelope.effect_by(SYSTEM)
    return Origin(SYSTEM)


async def _append(bus: Bus, letter: DeadLetter, origin: Origin) -> None:
    # The subject is named after the message, so that a redelivery or a rebuild buries it only once.
    with suppress(Raced):
        await bus.append(letter, origin, expect=0)
        log.error("%s", letter.describe())
