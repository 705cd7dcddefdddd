"""A review's events on the stream: fold them, decide, and append at the expected sequence."""

from collections.abc import Callable
from contextlib import suppress

from wuphf_bus.bus import Bus
from wuphf_bus.consumers import Durable
from wuphf_bus.envelope import Origin
from wuphf_bus.faults import Raced
from wuphf_domain.errors import NotFound
from wuphf_domain.office.reviews import Review, ReviewAdvanced, ReviewOpened, evolve, review_subject
from wuphf_domain.payloads import Payload

REVIEW_EVENTS = Durable("reviews", review_subject("*"), Payload)


async def load_review(bus: Bus, review_id: str, through: int | None = None) -> Review:
    return (await _fold(bus, review_id, through))[0]


async def change_review(
    bus: Bus, review_id: str, decide: Callable[[Review], ReviewAdvanced | None], origin: Origin
) -> Review:
    while True:
        review, sequence = await _fold(bus, review_id, None)
        if (event := decide(review)) is None:
            return review
        with suppress(Raced):
            await bus.append(event, origin, expect=sequence)
            return evolve(review, event)


async def _fold(bus: Bus, review_id: str, through: int | None) -> tuple[Review, int]:
    subject, review = review_subject(review_id), None
    # Not the last event's own sequence, since something unreadable may follow it.
    through = through or await bus.last_sequence(subject)
    for event in await bus.history(subject, Payload):
        if event.sequence > through:
            break
        if isinstance(event.payload, ReviewOpened):
            review = event.payload.review
        elif review and isinstance(event.payload, ReviewAdvanced):
            review = evolve(review, event.payload)
    if review is None:
        raise NotFound(f"There is no review '{review_id}'.")
    return review, through
