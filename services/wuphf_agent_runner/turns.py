"""Taking one agent's turns, one after another, until its desk is clear."""

import asyncio
import logging
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial

import httpx2

from wuphf_agent_runner.briefing import packet_for
from wuphf_agent_runner.settings import RunnerSettings
from wuphf_bus.aggregates import Aggregates
from wuphf_bus.bus import Bus
from wuphf_bus.consumers import NotYet
from wuphf_bus.envelope import Origin, Recorded
from wuphf_bus.faults import patiently
from wuphf_bus.grants import Grants
from wuphf_domain.errors import Unavailable
from wuphf_domain.ids import derive_id
from wuphf_domain.office import prompts
from wuphf_domain.office.desk import (
    MAX_ATTEMPTS,
    Desk,
    Ending,
    Turn,
    TurnDue,
    TurnStarted,
    end_turn,
    start_turn,
    worth_saying,
)
from wuphf_domain.office.messages import MessagePosted, chat_subject, compose, split_reply
from wuphf_domain.office.steps import MCP_PATH, AgentSpoke, TurnGrant, has_answered, tools_for
from wuphf_domain.text import mend, one_line
from wuphf_providers.provider import Assignment, Finish, NoModel, Provider
from wuphf_store.database import Database

log = logging.getLogger(__name__)

# Beyond the time limit, for what a turn does before and after its model runs.
_LEASE_MARGIN_SECONDS = 60
_LIVE_CHARACTERS = 8_000


class Runner:
    def __init__(
        self, settings: RunnerSettings, bus: Bus, database: Database, grants: Grants, provider: Provider
    ) -> None:
        self._settings = settings
        self._bus = bus
        self._aggregates = Aggregates(bus)
        self._database = database
        self._grants = grants
        self._provider = provider

    async def clear_desk(self, due: Recorded[TurnDue]) -> None:
        """If this raises `Unavailable` or the runner dies, it is called again, and makes the next attempt."""
        # Not the sequence, which changes if the item is queued again; nor the id alone, which can recur.
        agent, job = due.payload.agent, f"{due.envelope.id}@{due.envelope.time.isoformat()}"

        def start(desk: Desk) -> TurnStarted | None:
            now = datetime.now(UTC)
            lease = timedelta(seconds=self._settings.turn_timeout + _LEASE_MARGIN_SECONDS)
            return start_turn(desk, job, now, now + lease)

        def origin(started: TurnStarted) -> Origin:
            return Origin(agent, started.turn.wake.correlation_id, due.envelope.id)

        while True:
            desk, started = await self._aggregates.change_desk(agent, start, origin)
            if started is None:
                break
            ending, reply = await self._attempt(agent, started.turn)
            await patiently(partial(self._conclude, agent, started.turn, ending, reply))
        if desk.running:
            # Its runner will clear the desk. But if that one's item is lost, this one outlasts the lease.
            raise NotYet

    async def _attempt(self, agent: str, turn: Turn) -> tuple[Ending, str]:
        """How the turn ended, and the model's final text."""
        if turn.attempt > 1 and await self._has_replied(agent, turn):
            return Ending(outcome="done"), ""
        if turn.attempt > MAX_ATTEMPTS:
            return Ending(outcome="failed", problem=f"My turn was cut off {MAX_ATTEMPTS} times."), ""
        read_through = None
        try:
            sources = (self._bus, self._aggregates, self._database, self._settings.turn_context_tokens)
            packet = await patiently(partial(packet_for, agent, turn, *sources))
            read_through = packet.read_through
            finish = await self._run_model(agent, turn, packet.text)
        except NoModel as advice:
            return Ending(outcome="no_model", problem=str(advice)), ""
        except Unavailable:
            raise
        except Exception as error:
            # Whatever went wrong, the desk must be cleared and the person told.
            log.exception("The turn of %s failed", agent)
            finish = Finish(problem=f"{type(error).__name__}: {error}")
        problem = one_line(finish.problem, 600)
        calls = await patiently(partial(self._aggregates.tool_calls, agent, turn))
        if has_answered(calls):
            finish = Finish(usage=finish.usage)
        elif not (problem or finish.text.strip() or any(call.posted_in for call in calls)):
            problem = "The model ended its turn without saying anything."
        outcome = "failed" if problem else "done"
        return Ending(
            outcome=outcome, problem=problem, read_through=read_through, usage=finish.usage
        ), finish.text

    async def _run_model(self, agent: str, turn: Turn, packet: str) -> Finish:
        await patiently(self._reach_broker)
        roster = await self._aggregates.roster()
        grant = TurnGrant(agent=agent, turn=turn, tools=tools_for(roster.channel(turn.wake.channel)))
        async with self._grants.token_for(grant) as token:
            assignment = Assignment(
                prefix=prompts.prefix(roster.members[agent], roster),
                packet=packet,
                mcp_url=self._settings.web_url + MCP_PATH,
                token=token,
                on_text=partial(self._show_live, agent, turn),
            )
            try:
                async with asyncio.timeout(seconds := self._settings.turn_timeout):
                    return await self._provider.run(assignment)
            except TimeoutError:
                return Finish(problem=f"I hit the timeout of {seconds:g} seconds (WUPHF_TURN_TIMEOUT).")

    async def _conclude(self, agent: str, turn: Turn, ending: Ending, reply: str) -> None:
        desk, origin = await self._aggregates.desk(agent), _origin(agent, turn)
        if not desk.is_running(turn.id, turn.attempt):
            return
        if worth_saying(desk, turn, ending):
            reply = f"I could not finish. {ending.problem}" if ending.outcome == "failed" else ending.problem
        roster = await self._aggregates.roster()
        for number, part in enumerate(split_reply(reply)):
            message = compose(roster, turn.wake.channel, agent, part)
            await self._bus.append(message, origin, once=_reply_id(turn, number))
        await self._aggregates.change_desk(
            agent, partial(end_turn, turn=turn, ending=ending), lambda _: origin
        )

    async def _has_replied(self, agent: str, turn: Turn) -> bool:
        """Whether an earlier attempt got as far as posting its final text."""
        said = await self._bus.history(chat_subject(turn.wake.channel), MessagePosted, turn.wake.last_message)
        return any(message.envelope.id == _reply_id(turn, 0) for message in said)

    async def _reach_broker(self) -> None:
        """A broker that is restarting would use up the turn's attempts within a second."""
        address = httpx2.URL(self._settings.web_url)
        try:
            _, connection = await asyncio.open_connection(address.host, address.port or address.scheme)
        except OSError:
            raise Unavailable(f"The broker does not answer at {address}.") from None
        connection.close()

    async def _show_live(self, agent: str, turn: Turn, text: str) -> None:
        with suppress(Unavailable):
            spoke = AgentSpoke(agent=agent, turn_id=turn.id, text=mend(text[:_LIVE_CHARACTERS]))
            await self._bus.append(spoke, _origin(agent, turn))


def _origin(agent: str, turn: Turn) -> Origin:
    return Origin(agent, turn.wake.correlation_id, turn.id)


def _reply_id(turn: Turn, part: int) -> str:
    return derive_id(turn.id, "reply", part)
