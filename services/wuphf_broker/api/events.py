"""Server-sent events. An event's id is a position in both streams, so any broker can resume from it."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Depends, Header
from fastapi.sse import EventSourceResponse, ServerSentEvent

from wuphf_broker.api.dependencies import WithParts
from wuphf_broker.live import Activity, AgentStatus, WikiChange, shown
from wuphf_bus.following import watch
from wuphf_bus.streams import DEAD, LIVE, OFFICE, WIKI
from wuphf_domain.office.messages import Message, Reacted
from wuphf_domain.office.steps import AgentSpoke, live_subject
from wuphf_domain.work.requests import Request
from wuphf_domain.work.tasks import Task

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
    "/events",
    response_class=EventSourceResponse,
    responses={200: {"model": Message | Reacted | Activity | AgentStatus | Task | Request | WikiChange}},
)
async def events(
    positions: Annotated[dict[str, int], Depends(_start)], parts: WithParts, live: bool = False
) -> AsyncIterator[ServerSentEvent]:
    """`ready`, then `message`, `reaction`, `activity`, `status`, `task`, `request`, `review`,
    `office_changed` and `wiki:write` as they happen. With `live`, also `spoke` and `dead_letter`, which are
    never sent again.

    With `Last-Event-ID`, all that came after that event is sent first; `0-0` is the beginning.
    """

    def event(name: str, data: str) -> ServerSentEvent:
        return ServerSentEvent(event=name, raw_data=data, id=f"{positions[OFFICE]}-{positions[WIKI]}")

    passing = {stream: await parts.bus.head(stream) for stream in (LIVE, DEAD) if live}
    async with watch(parts.bus, positions | passing) as arrivals:
        yield event("ready", "{}")
        while True:
            stream, recorded = await arrivals.get()
            positions[stream] = recorded.sequence
            if named := shown(recorded):
                yield event(named[0], named[1].model_dump_json())


async def _member(slug: str, parts: WithParts) -> str:
    return (await parts.aggregates.roster()).member(slug).slug


@router.get(
    "/agent-stream/{slug}", response_class=EventSourceResponse, responses={200: {"model": AgentSpoke}}
)
async def agent_stream(
    agent: Annotated[str, Depends(_member)], parts: WithParts
) -> AsyncIterator[ServerSentEvent]:
    """An agent's `text` and `tool` events: those of the last hour, `replay-end`, then each as it comes."""
    subject = live_subject(agent)
    replayed_through = await parts.bus.last_sequence(subject)
    async with watch(parts.bus, {LIVE: 0}, subject) as arrivals:
        position = 0
        while True:
            if position == replayed_through:
                yield ServerSentEvent(event="replay-end", raw_data="{}")
            _, recorded = await arrivals.get()
            position = recorded.sequence
            if isinstance(spoke := recorded.payload, AgentSpoke):
                yield ServerSentEvent(
                    event="tool" if spoke.tool else "text", raw_data=spoke.model_dump_json()
                )
