"""Asking another service: a question that is answered now or not at all, or work that is kept until done."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

import nats.errors
from nats.aio.msg import Msg

from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Origin, P, enclose, seal, unseal
from wuphf_bus.faults import nats_faults, patiently
from wuphf_bus.replies import REPLY_HEADER, Answer, V, decode_answer, encode_answer
from wuphf_domain.errors import OfficeError, Unavailable
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.payloads import Payload, Value

log = logging.getLogger(__name__)


async def ask(bus: Bus, service: str, question: Payload, kind: type[V], seconds: float = 10) -> V:
    body = seal(question, Origin(SYSTEM), bus.name)
    with nats_faults():
        try:
            reply = await bus.core.request(question.subject, body, timeout=seconds)
        except (nats.errors.NoRespondersError, nats.errors.TimeoutError):
            raise Unavailable(f"The {service} is not answering.") from None
    return await _open(bus, reply.data, kind)


async def submit(
    bus: Bus, work: Payload, origin: Origin, work_id: str | None, kind: type[V], seconds: float = 20
) -> V:
    """Queue work and wait for its result. It has no `Nats-Msg-Id`, since a repeat needs an answer too."""
    envelope = enclose(work, origin, bus.name, work_id)
    body = await bus.bodies.pack(envelope.sealed())
    with bus.replies.expecting() as (reply_subject, answer):
        await bus.store(envelope, body, {REPLY_HEADER: reply_subject})
        await asyncio.wait([answer], timeout=seconds)
    if not answer.done() or (reply := answer.result()) is None:
        raise Unavailable(
            "The request is queued but not yet done, and may still take effect. "
            "Repeat it with the same Idempotency-Key to learn the result."
        )
    return await _open(bus, reply, kind)


async def respond(bus: Bus, reply_subject: str, answer: Answer) -> None:
    """If the answer cannot be sent, its asker times out and asks again."""
    with suppress(Unavailable), nats_faults():
        await bus.core.publish(reply_subject, await bus.bodies.pack(encode_answer(answer)))


async def answer_questions(
    bus: Bus, subject: str, kind: type[P], handler: Callable[[P], Awaitable[Value]]
) -> None:
    """Answer until cancelled. Of several copies of a service, one gets each question."""

    async def answer(message: Msg) -> None:
        result: Answer
        try:
            with bus.drain.busy():
                result = await handler(unseal(message.data, kind).payload)
        except OfficeError as error:
            result = error
        except Exception as error:
            log.exception("Failed to answer %s", subject)
            result = OfficeError(f"The {bus.name} failed: {error}")
        await respond(bus, message.reply, result)

    async with asyncio.TaskGroup() as answering:

        async def receive(message: Msg) -> None:
            answering.create_task(answer(message))

        subscription = await patiently(lambda: bus.core.subscribe(subject, queue=bus.name, cb=receive))
        try:
            await asyncio.Future()
        finally:
            with suppress(nats.errors.Error):
                await subscription.unsubscribe()


async def _open(bus: Bus, reply: bytes, kind: type[V]) -> V:
    body = await bus.bodies.unpack(reply)
    await bus.bodies.release(reply)
    return decode_answer(body, kind)
