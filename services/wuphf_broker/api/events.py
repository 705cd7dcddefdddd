"""Server-sent events. An event's id is a position in both streams, so any broker can resume from it."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Header
from fastapi import Request as HttpRequest
from fastapi.sse import EventSourceResponse, ServerSentEvent

from wuphf_broker.api.dependencies import WithParts
from wuphf_broker.api.reader import AsReader, is_by_tunnel
from wuphf_broker.live import Activity, AgentStatus, WikiChange, shown
from wuphf_broker.parts import Parts
from wuphf_broker.sharing.live import as_shared
from wuphf_bus.envelope import Recorded
from wuphf_bus.following import watch
from wuphf_bus.streams import DEAD, LIVE, OFFICE, WIKI
from wuphf_domain.errors import Unauthenticated, Unavailable
from wuphf_domain.office.messages import Message, Reacted
from wuphf_domain.office.steps import AgentSpoke, live_subject
from wuphf_domain.payloads import Payload
from wuphf_domain.sharing.guests import Guest, GuestsChanged
from wuphf_domain.work.requests import Request
from wuphf_domain.work.tasks import Task

router = APIRouter(tags=["chat"])

_Arrival = tuple[str, Recorded[Payload]]
_HELD_SECONDS, _GATHERED_SECONDS = 20, 0.1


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
    positions: Annotated[dict[str, int], Depends(_start)],
    request: HttpRequest,
    reader: AsReader,
    parts: WithParts,
    live: bool = False,
) -> AsyncIterator[ServerSentEvent]:
    """`ready`, then `message`, `reaction`, `activity`, `status`, `task`, `request`, `review`,
    `office_changed` and `wiki:write` as they happen. With `live`, also `spoke` and `dead_letter`, which are
    never sent again.

    With `Last-Event-ID`, all that came after that event is sent first; `0-0` is the beginning.

    A quick tunnel holds an answer back until it ends. So through one, the stream soon ends with `more`.
    """

    def event(name: str, data: str) -> ServerSentEvent:
        return ServerSentEvent(event=name, raw_data=data, id=f"{positions[OFFICE]}-{positions[WIKI]}")

    guest = reader.guest
    passing = {stream: await parts.bus.head(stream) for stream in (LIVE, DEAD) if live and not guest}
    async with watch(parts.bus, positions | passing) as arrivals:
        # They may have been revoked since they passed the door, and before where the stream starts.
        if guest and not await _is_still_in(guest, request, parts):
            return
        yield event("ready", "{}")
        patience = _Patience(request)
        while arrival := await patience.next_of(arrivals):
            stream, recorded = arrival
            if guest and _may_be_out(guest, recorded) and not await _is_still_in(guest, request, parts):
                return
            positions[stream] = recorded.sequence
            name, data = shown(recorded) or ("", None)
            if data and (data := as_shared(data, guest.role) if guest else data):
                yield event(name, data.model_dump_json())
                patience.note_sent()
        yield event("more", "{}")


class _Patience:
    """Without end, unless the answer goes through a tunnel."""

    def __init__(self, request: HttpRequest) -> None:
        self._deadline: float | None = None
        if is_by_tunnel(request.scope):
            self._end_within(_HELD_SECONDS if "last-event-id" in request.headers else 0)

    async def next_of(self, arrivals: asyncio.Queue[_Arrival]) -> _Arrival | None:
        if self._deadline is not None and self._deadline <= asyncio.get_running_loop().time():
            return None
        with suppress(TimeoutError):
            async with asyncio.timeout_at(self._deadline):
                return await arrivals.get()
        return None

    def note_sent(self) -> None:
        if self._deadline is not None:
            self._end_within(_GATHERED_SECONDS)

    def _end_within(self, seconds: float) -> None:
        self._deadline = min(self._deadline or math.inf, asyncio.get_running_loop().time() + seconds)


def _may_be_out(guest: Guest, recorded: Recorded[Payload]) -> bool:
    return isinstance(recorded.payload, GuestsChanged) or datetime.now(UTC) >= guest.until


async def _is_still_in(guest: Guest, request: HttpRequest, parts: Parts) -> bool:
    """By the present book, since the event may be an old one. After a change of role, they connect again."""
    with suppress(Unauthenticated, Unavailable):
        return guest == await parts.guests.holder_of(request)
    return False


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
