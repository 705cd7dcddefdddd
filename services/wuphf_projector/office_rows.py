"""The rows that follow from the office's events, beside chat."""

from collections.abc import Iterator, Sequence

from wuphf_bus.envelope import Recorded
from wuphf_domain.office.messages import Reacted
from wuphf_domain.office.reviews import Review, ReviewAdvanced, ReviewOpened, evolve
from wuphf_domain.payloads import Payload
from wuphf_domain.wiki.hints import Demand
from wuphf_domain.wiki.readership import DemandShown, SweepEvent, reads_in
from wuphf_projector.team_rows import add_team_rows
from wuphf_store.database import Connection
from wuphf_store.deadlines import set_deadline
from wuphf_store.demand import add_demand
from wuphf_store.messages import save_reaction
from wuphf_store.reviews import find_review, save_review


async def add_office_rows(connection: Connection, events: Sequence[Recorded[Payload]]) -> None:
    if demand := [each for event in events for each in _demand_in(event)]:
        await add_demand(connection, demand)
    for event in events:
        match event.payload:
            case ReviewOpened(review=opened):
                await _save(connection, opened, event)
            case ReviewAdvanced() as advanced:
                if review := await find_review(connection, advanced.review_id):
                    await _save(connection, evolve(review, advanced), event)
            case SweepEvent(next_at=next_at):
                await set_deadline(connection, event.payload.subject, next_at)
            case Reacted() as reacted:
                await save_reaction(connection, reacted, event.sequence)
            case _:
                await add_team_rows(connection, event)


async def _save(connection: Connection, review: Review, event: Recorded[Payload]) -> None:
    await save_review(connection, review, event.sequence)
    await set_deadline(connection, event.payload.subject, review.due_at)


def _demand_in(event: Recorded[Payload]) -> Iterator[Demand]:
    payload, at = event.payload, event.envelope.time
    for read in reads_in(payload, at):
        yield Demand(path=read.path, actor=read.reader, signal="read", at=read.at)
    if isinstance(payload, DemandShown):
        for path in payload.paths:
            yield Demand(path=path, actor=payload.actor, signal=payload.signal, at=at)
