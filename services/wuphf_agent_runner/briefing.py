"""Gathering what a turn is told."""

from functools import partial

from wuphf_bus.aggregates import Aggregates
from wuphf_bus.bus import Bus
from wuphf_domain.office import prompts
from wuphf_domain.office.desk import Turn
from wuphf_domain.office.messages import chat_subject
from wuphf_domain.office.prompts import Packet
from wuphf_store.database import Database
from wuphf_store.messages import read_messages


async def packet_for(agent: str, turn: Turn, bus: Bus, aggregates: Aggregates, database: Database) -> Packet:
    wake = turn.wake
    newest = await bus.last_sequence(chat_subject(wake.channel))
    read = partial(read_messages, database, wake.channel, having_seen=newest)
    before = await read(limit=prompts.EARLIER_MESSAGES, before_id=wake.first_message)
    since = await read(limit=prompts.NEW_MESSAGES, since_id=wake.first_message - 1)
    # What the agent has said in the meantime answered earlier messages, and must not be said again.
    own = [message for message in since if message.sender == agent]
    to_answer = [message for message in since if message.sender != agent and message.id <= wake.last_message]
    done = await aggregates.tool_calls(agent, turn) if turn.attempt > 1 else []
    channel = (await aggregates.roster()).channel(wake.channel)
    return prompts.packet(channel, wake, [*before, *own], to_answer, done)
