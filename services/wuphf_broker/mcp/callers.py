"""The two kinds of agent that call tools: a member in its turn, and an outside client."""

from contextlib import suppress
from dataclasses import dataclass

from wuphf_broker.parts import Parts
from wuphf_bus.clients import Sessions
from wuphf_bus.envelope import Origin
from wuphf_domain.errors import Unavailable
from wuphf_domain.ids import derive_id
from wuphf_domain.office.steps import AgentSpoke, ToolCalled, TurnGrant


@dataclass(frozen=True)
class InTurn:
    grant: TurnGrant

    @property
    def origin(self) -> Origin:
        turn = self.grant.turn
        return Origin(self.grant.agent, turn.wake.correlation_id, turn.id, turn.wake.trust)

    @property
    def conversation_id(self) -> str:
        return self.grant.turn.id

    @property
    def cause_id(self) -> str:
        """A model that starts again cannot say which call it repeats, so equal calls in a turn are one."""
        return self.grant.turn.id

    @property
    def channel(self) -> str:
        return self.grant.turn.wake.channel

    async def earlier_calls(self, parts: Parts) -> list[ToolCalled]:
        return await parts.aggregates.tool_calls(self.grant.agent, self.grant.turn)

    async def record(self, parts: Parts, call: ToolCalled) -> None:
        await parts.bus.append(call, self.origin)
        with suppress(Unavailable):
            live = AgentSpoke(agent=call.agent, turn_id=call.turn_id, text=call.describe(), tool=call.tool)
            await parts.bus.append(live, self.origin)


@dataclass(frozen=True)
class Outside:
    name: str
    sessions: Sessions
    conversation_id: str
    # The same for each repeat of one call, and for no other call.
    cause_id: str
    # The backend in force, which decides its tools.
    memory: str
    channel: str = ""

    @property
    def origin(self) -> Origin:
        return Origin(self.name, self.cause_id)

    async def earlier_calls(self, parts: Parts) -> list[ToolCalled]:
        return (await self.sessions.find(self.conversation_id)).before(self.cause_id)

    async def record(self, parts: Parts, call: ToolCalled) -> None:
        await parts.bus.append(call, self.origin, once=derive_id(self.cause_id, call.ok))
        if call.path:
            await self.sessions.remember(self.conversation_id, self.cause_id, call)


Caller = InTurn | Outside
