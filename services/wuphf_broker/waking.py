"""A message wakes those whom it addresses, and the runners are told."""

from contextlib import suppress
from functools import partial

from wuphf_broker.commands.running import obey
from wuphf_broker.durables import WAKES
from wuphf_broker.parts import Parts
from wuphf_broker.team.requests import answer_request
from wuphf_bus.consumers import consume, singly
from wuphf_bus.envelope import Recorded
from wuphf_domain.errors import Conflict
from wuphf_domain.ids import derive_id
from wuphf_domain.office.commands import command_in
from wuphf_domain.office.desk import TurnDue, Wake, wake_agent
from wuphf_domain.office.messages import MessagePosted
from wuphf_domain.office.roster import SYSTEM, is_person
from wuphf_domain.office.wake import Conversation, who_wakes
from wuphf_domain.work.requests import Request, answered_by
from wuphf_store.messages import speakers_in
from wuphf_store.work import read_requests, work_rows


async def wake_agents(parts: Parts) -> None:
    await consume(parts.bus, WAKES, singly(partial(_on_message, parts)))


async def _on_message(parts: Parts, event: Recorded[MessagePosted]) -> None:
    message, origin = event.payload, event.envelope.effect_by(SYSTEM)
    if command := command_in(message):
        if not command.is_slow:
            await obey(parts, event, command)
        return
    speakers = []
    if message.reply_to and is_person(message.sender):
        async with work_rows(parts.database, parts.bus, also_through=event.sequence) as rows:
            pending = await read_requests(rows, only_pending=True)
            speakers = await speakers_in(rows, message.channel, message.reply_to)
        if await _is_taken_as_answer(parts, event, pending):
            return
    conversation = await _conversation(parts, message, speakers)
    roster, config = await parts.aggregates.roster(), await parts.config.current()
    for agent, reason in who_wakes(message, roster, config, conversation).items():
        wake = Wake(
            channel=message.channel,
            thread=message.reply_to,
            reason=reason,
            first_message=event.sequence,
            last_message=event.sequence,
            correlation_id=event.envelope.correlationid,
            by_person=is_person(message.sender),
        )
        desk, _ = await parts.aggregates.change_desk(agent, partial(wake_agent, wake=wake), origin)
        if desk.waiting:
            # However many messages pile up at one desk, the queue holds one item for them.
            await parts.bus.append(TurnDue(agent=agent), origin, once=derive_id("due", agent, desk.due_since))


async def _is_taken_as_answer(parts: Parts, event: Recorded[MessagePosted], pending: list[Request]) -> bool:
    reply = event.payload
    if request := answered_by(pending, reply):
        with suppress(Conflict):
            origin = event.envelope.effect_by(reply.sender)
            await answer_request(parts, origin, event.envelope.id, request.id, reply.content, "")
            return True
    return False


async def _conversation(parts: Parts, message: MessagePosted, speakers: list[str]) -> Conversation:
    if message.sender == SYSTEM:
        return Conversation()
    task = await parts.aggregates.task_in(message.reply_to)
    return Conversation(speakers, task.owner if task else None)
