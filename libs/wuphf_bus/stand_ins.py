"""How readers see an event that a purge has erased.

No stored event can be changed. So a redacted stand-in is appended under `office.redacted.`, and whoever reads
history puts it in the gap: ids and order stay, and no consumer takes it for news. The subject's last event is
also restated on the subject itself, for those who read only that. All others pass over it.
"""

from collections.abc import Mapping
from contextlib import suppress

import nats.errors
from nats.aio.msg import Msg

from wuphf_domain.forgetting.purges import STAND_INS

# Its value is the sequence under which the event first came.
RESTATED_HEADER = "Wuphf-Restated"


def is_restated(headers: Mapping[str, str] | None) -> bool:
    return RESTATED_HEADER in (headers or {})


def is_no_news(message: Msg) -> bool:
    return is_restated(message.headers) or message.subject.startswith(STAND_INS)


async def without_restated(messages: list[Msg]) -> list[Msg]:
    """For a durable consumer, which has to acknowledge them all the same."""
    for message in messages:
        if is_restated(message.headers):
            with suppress(nats.errors.Error):
                await message.ack()
    return [message for message in messages if not is_restated(message.headers)]
