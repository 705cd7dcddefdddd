"""Asking the person, and the person's answer."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from wuphf_broker.parts import Parts
from wuphf_bus.envelope import Origin
from wuphf_domain.errors import Conflict, Forbidden
from wuphf_domain.office.steps import TurnGrant
from wuphf_domain.work import course, requests
from wuphf_domain.work.requests import Question, Request, RequestChanged
from wuphf_domain.work.subjects import work_subject
from wuphf_domain.work.tasks import secret_key
from wuphf_store.work import read_requests, work_rows


async def list_requests(
    parts: Parts, *, only_pending: bool = True, limit: int | None = None
) -> list[Request]:
    async with work_rows(parts.database, parts.bus) as rows:
        return await read_requests(rows, only_pending=only_pending, limit=limit)


async def ask_person(
    parts: Parts, origin: Origin, command_id: str, grant: TurnGrant, asked: Question
) -> Request:
    if asked.kind == "secret" and grant.is_for_outsider:
        raise Forbidden("No secret is asked for on the word of a guest or a bridged chat.")
    channel, thread = grant.turn.wake.place
    message = await parts.chat.append(origin, command_id, asked.announcement(grant.agent, channel, thread))
    request = Request(
        id=f"request-{message}",
        agent=grant.agent,
        channel=channel,
        thread_id=thread,
        task=grant.task,
        trust=origin.trust,
        options=asked.offered(),
        created_at=datetime.now(UTC),
        **asked.model_dump(include={"kind", "question", "secret_name", "blocking"}),
    )
    opened = RequestChanged(request=request, command_id=command_id)
    await parts.aggregates.amend(opened.subject, RequestChanged, lambda old: None if old else opened, origin)
    await hold_task(parts, origin, request)
    return request


async def hold_task(parts: Parts, origin: Origin, request: Request) -> None:
    """At once, and again from the request's event, which comes before any answer and outlives a crash."""
    if request.task and request.blocking:
        wait = partial(course.ask, agent=request.agent, request_id=request.id)
        await parts.aggregates.change_task(request.task, request.id, wait, origin)


async def answer_request(
    parts: Parts, origin: Origin, command_id: str, typed: str, choice: str | None, text: str
) -> Request:
    request = await parts.aggregates.request(typed)
    if request.status == "pending":
        if request.task and (await parts.aggregates.task(request.task)).status == "canceled":
            raise Conflict(f"{request.task} was canceled, so {request.id} takes no answer now.")
        requests.answered(request, choice, text)
        if request.secret_name:
            await parts.vault.put(secret_key(request.task, request.secret_name), text.strip())
    return await _settle(
        parts, origin, command_id, request, partial(requests.answered, choice=choice, text=text)
    )


async def cancel_request(parts: Parts, origin: Origin, command_id: str, typed: str) -> Request:
    return await _settle(parts, origin, command_id, await parts.aggregates.request(typed), requests.canceled)


async def cancel_requests(
    parts: Parts, origin: Origin, command_id: str, is_meant: Callable[[Request], bool]
) -> int:
    meant = list(filter(is_meant, await list_requests(parts)))
    for request in meant:
        await _settle(parts, origin, command_id, request, _canceled_if_pending)
    return len(meant)


def _canceled_if_pending(request: Request) -> Request:
    return requests.canceled(request) if request.status == "pending" else request


async def _settle(
    parts: Parts, origin: Origin, command_id: str, request: Request, change: Callable[[Request], Request]
) -> Request:
    def decide(last: RequestChanged | None) -> RequestChanged | None:
        if last is None or last.command_id == command_id or (settled := change(last.request)) == last.request:
            return None
        return RequestChanged(
            request=settled.model_copy(update={"settled_by": origin.actor}), command_id=command_id
        )

    last = await parts.aggregates.amend(work_subject(request.id), RequestChanged, decide, origin)
    return last.request if last else request
