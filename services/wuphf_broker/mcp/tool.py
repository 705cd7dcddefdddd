"""What every tool is made of. Each word of a description is paid for on every request, so they are short."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from pydantic import BaseModel, ConfigDict

from wuphf_broker.mcp.callers import Caller, InTurn
from wuphf_broker.parts import Parts
from wuphf_bus.envelope import Origin
from wuphf_domain.ids import derive_id
from wuphf_domain.office.steps import Seen, ToolCalled, TurnGrant


@dataclass(frozen=True)
class Call:
    caller: Caller
    parts: Parts

    @property
    def actor(self) -> str:
        return self.origin.actor

    @property
    def origin(self) -> Origin:
        return self.caller.origin

    @property
    def grant(self) -> TurnGrant:
        assert isinstance(self.caller, InTurn), "Only a turn is given a tool that asks for this"
        return self.caller.grant

    async def earlier_calls(self) -> list[ToolCalled]:
        """All of a turn's; of a client's session, the latest that read or wrote a file."""
        return await self.caller.earlier_calls(self.parts)


@dataclass(frozen=True)
class Result:
    # For the model.
    text: str
    # For the record, and for a retry of the turn.
    summary: str
    path: str | None = None
    seen: Seen | None = None
    posted: Literal["here", "elsewhere"] | None = None
    woke_someone: bool = False


class Tool(BaseModel):
    """A call's arguments. The docstring of each tool is its description."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    NAME: ClassVar[str]
    # A client may then call it without asking its user.
    ONLY_READS: ClassVar[bool] = False

    async def run(self, call: Call) -> Result:
        raise NotImplementedError

    def effect_id(self, call: Call, *more: object) -> str:
        """The same in every attempt at a turn, or at a client's call, so that a retry repeats nothing."""
        return derive_id(call.caller.cause_id, self.NAME, self.model_dump(mode="json"), *more)
