"""Taking a batch from a pull consumer without waiting for it to fill."""

from contextlib import suppress

from nats.aio.msg import Msg
from nats.js import JetStreamContext
from nats.js.errors import FetchDisconnectedError

from wuphf_bus.faults import nats_faults

_REST_SECONDS = 0.5


async def pull(subscription: JetStreamContext.PullSubscription, most: int, seconds: float) -> list[Msg]:
    """Whatever is there once the first message is, or nothing after `seconds`."""
    with nats_faults():
        try:
            messages = await subscription.fetch(1, seconds)
        except FetchDisconnectedError:
            raise
        except TimeoutError:
            return []
        # A fetch of many waits for all of them, so ask only for those that the server says it has.
        if rest := min(most - 1, messages[0].metadata.num_pending):
            with suppress(TimeoutError):
                messages += await subscription.fetch(rest, _REST_SECONDS)
        return messages
