"""Gathering what a turn is told."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from wuphf_bus.aggregates import Aggregates
from wuphf_bus.bus import Bus
from wuphf_bus.requests import ask
from wuphf_domain.answers.context import FEWEST_TOKENS, AskContext, ContextPack, ContextQuery, cited
from wuphf_domain.errors import OfficeError
from wuphf_domain.limits import QUERY_CHARACTERS
from wuphf_domain.office import prompts
from wuphf_domain.office.desk import Turn
from wuphf_domain.office.messages import Message, chat_subject, without_mentions
from wuphf_domain.office.prompts import Packet
from wuphf_domain.text import composed
from wuphf_store.database import Database
from wuphf_store.messages import read_messages

_CONTEXT_SECONDS = 1


async def packet_for(
    agent: str, turn: Turn, bus: Bus, aggregates: Aggregates, database: Database, context_tokens: int
) -> Packet:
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
    passages = await _passages_on(to_answer, bus, context_tokens)
    return prompts.packet(channel, wake, [*before, *own], to_answer, done, passages)


async def _passages_on(messages: Sequence[Message], bus: Bus, tokens: int) -> list[str]:
    """They often save the turn a search, and so a whole request. It goes on without them if they are late."""
    subject = composed(without_mentions(" ".join(each.content for each in messages[::-1])))[:QUERY_CHARACTERS]
    if tokens and subject.strip():
        with suppress(OfficeError):
            question = AskContext(query=ContextQuery(q=subject, tokens=max(tokens, FEWEST_TOKENS)))
            pack = await ask(bus, "broker", question, ContextPack, _CONTEXT_SECONDS)
            return list(map(cited, pack.passages))
    return []
