"""Gathering what a turn is told."""

from wuphf_bus.aggregates import Aggregates
from wuphf_domain.office import prompts
from wuphf_domain.office.desk import Turn
from wuphf_domain.office.prompts import Packet
from wuphf_store.database import Database
from wuphf_store.messages import read_messages


async def packet_for(agent: str, turn: Turn, aggregates: Aggregates, database: Database) -> Packet:
    wake = turn.wake
    earlier = await read_messages(
        database,
        wake.channel,
        having_seen=wake.last_message,
        limit=prompts.EARLIER_MESSAGES,
        before_id=wake.first_message,
    )
    new = await read_messages(
        database,
        wake.channel,
        having_seen=wake.last_message,
        limit=prompts.NEW_MESSAGES,
        since_id=wake.first_message - 1,
    )
    done = await aggregates.tool_calls(agent, turn) if turn.attempt > 1 else []
    # What the agent said after the wake's last message answers earlier ones, and must not be said again.
    own_since = [m for m in new if m.sender == agent]
    to_answer = [m for m in new if m.sender != agent and m.id <= wake.last_message]
    channel = (await aggregates.roster()).channel(wake.channel)
    return prompts.packet(channel, wake, [*earlier, *own_since], to_answer, done)
