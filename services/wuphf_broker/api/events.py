"""Server-sent events. An event's id is a position in both streams, so any broker can resume from it."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Depends, Header
from fastapi.sse import EventSourceResponse, ServerSentEvent

from wuphf_broker.api.dependencies import WithParts
from wuphf_broker.live import Activity, WikiChange, shown
from wuphf_bus.following import watch
from wuphf_bus.streams import OFFICE, WIKI
from wuphf_domain.office.messages import Message

router = APIRouter(tags=["chat"])


async def _start(
    parts: WithParts,
    last_event_id: Annotated[str | None, Header(pattern=r"^([0-9]{1,19}-[0-9]{1,19})?$")] = None,
) -> dict[str, int]:
    heads = {stream: await parts.bus.head(stream) for stream in (OFFICE, WIKI)}
    if not last_event_id:
        return heads
    seen = zip(heads, map(int, last_event_id.split("-")), strict=True)
    return {stream: min(sequence, heads[stream]) for stream, sequence in seen}


@router.get(
    "/events", response_class=EventSourceResponse, responses={200: {"model": Message | Activity | WikiChange}}
)
async def events(
    positions: Annotated[dict[str, int], Depends(_start)], parts: WithParts
) -> AsyncIterator[ServerSentEvent]:
    """`ready`, then `message`, `activity`, `office_changed` and `wiki:write` as they happen.

    With `Last-Event-ID`, all that came after that event is sent first; `0-0` is the beginning.
    """

    def event(name: str, data: str) -> ServerSentEvent:
        return ServerSentEvent(event=name, raw_data=data, id=f"{positions[OFFICE]}-{positions[WIKI]}")

    async with watch(parts.bus, positions) as arrivals:
        yield event("ready", "{}")
        while True:
            stream, recorded = await arrivals.get()
            positions[stream] = recorded.sequence
            if named := shown(recorded):
                yield event(named[0], named[1].model_dump_json())
