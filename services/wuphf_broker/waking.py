"""A message wakes those whom it addresses, and the runners are told."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from wuphf_broker.bursts import Bursts, Posted
from wuphf_broker.commands.running import obey
from wuphf_broker.durables import WAKES
from wuphf_broker.parts import Parts
from wuphf_broker.team.requests import answer_request
from wuphf_bus.consumers import consume, singly
from wuphf_bus.envelope import Recorded
from wuphf_domain.errors import Conflict
from wuphf_domain.ids import derive_id
from wuphf_domain.office.commands import command_in
from wuphf_domain.office.desk import TurnDue, Wake, wake_for_all
from wuphf_domain.office.messages import MessagePosted
from wuphf_domain.office.roster import SYSTEM, is_human, is_person
from wuphf_domain.office.wake import Conversation, trust_of_wake, unheard, who_wakes
from wuphf_domain.work.requests import Request, answered_by
from wuphf_store.messages import speakers_in
from wuphf_store.work import read_requests, work_rows


async def wake_agents(parts: Parts) -> None:
    done_through, bursts = 0, Bursts(parts.bus)

    async def on_message(event: Posted) -> None:
        nonlocal done_through
        if event.sequence > done_through:
            done_through = await _on_message(parts, bursts, event)

    await consume(parts.bus, WAKES, singly(on_message))


async def _on_message(parts: Parts, bursts: Bursts, event: Posted) -> int:
    """The last message that it has dealt with."""
    message = event.payload
    if message.said_at:
        return 0
    if command := command_in(message):
        if not command.is_slow:
            await obey(parts, event, command)
        return 0
    if not message.reply_to:
        run = await bursts.run_from(event)
        await _wake_for(parts, run, Conversation())
        return run[-1].sequence
    speakers = []
    if is_human(message.sender):
        async with work_rows(parts.database, parts.bus, also_through=event.sequence) as rows:
            pending = await read_requests(rows, only_pending=True)
            speakers = await speakers_in(rows, message.channel, message.reply_to)
        if is_person(message.sender) and await _is_taken_as_answer(parts, event, pending):
            return 0
    await _wake_for(parts, [event], await _conversation(parts, message, speakers))
    return 0


async def _wake_for(parts: Parts, run: Sequence[Posted], conversation: Conversation) -> None:
    roster, config = await parts.aggregates.roster(), await parts.config.current()
    wakes, causes = defaultdict[str, list[Wake]](list), {}
    for event in run:
        message = event.payload
        if (trust := trust_of_wake(message, event.envelope.trust, conversation)) is None:
            if message.reply_to:
                told, once = (
                    unheard(message.channel, message.reply_to),
                    derive_id("unheard", message.reply_to),
                )
                await parts.bus.append(told, event.envelope.effect_by(SYSTEM), once=once)
            continue
        for agent, reason in who_wakes(message, roster, config, conversation).items():
            if roster.members[agent].bridge:
                continue
            causes[agent] = event.envelope.effect_by(SYSTEM)
            wakes[agent].append(
                Wake(
                    channel=message.channel,
                    thread=message.reply_to,
                    reason=reason,
                    first_message=event.sequence,
                    last_message=event.sequence,
                    correlation_id=event.envelope.correlationid,
                    by_person=is_human(message.sender),
                    trust=trust,
                )
            )
    for agent, origin in causes.items():
        desk, _ = await parts.aggregates.change_desk(agent, partial(wake_for_all, wakes=wakes[agent]), origin)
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
    if (task := await parts.aggregates.task_in(message.reply_to)) is None:
        return Conversation(speakers)
    return Conversation(speakers, task.owner, None if task.is_over else task.trust)
