"""Where a message goes that its consumer cannot handle, so that the rest keep moving."""

import logging
from contextlib import suppress

from nats.aio.msg import Msg

from wuphf_bus.bodies import INLINE_BYTES
from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Origin
from wuphf_bus.faults import Raced
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.operations import DeadLetter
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
    # The subject is named after the message, so that a redelivery or a rebuild buries it only once.
    with suppress(Raced):
        await bus.append(letter, Origin(SYSTEM), expect=0)
        log.error("%s", letter.describe())
