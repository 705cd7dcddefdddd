"""What every tool is made of. Each word of a description is paid for on every request, so they are short."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from pydantic import BaseModel, ConfigDict

from wuphf_broker.mcp.callers import Caller, InTurn
from wuphf_broker.parts import Parts
from wuphf_broker.skills import LibraryRequest
from wuphf_bus.envelope import Origin
from wuphf_domain.errors import Invalid
from wuphf_domain.ids import derive_id
from wuphf_domain.office.roster import is_dm
from wuphf_domain.office.steps import WIKI_READ, WIKI_SEARCH, Seen, ToolCalled, TurnGrant
from wuphf_domain.wiki.writes import Receipt, WikiWrite

_PART_CHARACTERS = 16_000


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

    @property
    def is_private(self) -> bool:
        """Whether it may read notebooks and DMs. An outside client is one of the owner's."""
        return self.origin.trust == "owner" or is_dm(self.caller.channel)

    async def earlier_calls(self) -> list[ToolCalled]:
        """All of a turn's; of a client's session, the latest that read or wrote a file."""
        return await self.caller.earlier_calls(self.parts)

    async def has_outside_text(self) -> bool:
        """Whether its words may be drawn from outside the team. What a client reads is not seen here."""
        if not isinstance(self.caller, InTurn) or self.grant.has_outside_text or self.grant.is_for_outsider:
            return True
        calls = await self.earlier_calls()
        if any(each.gave_outside_text for each in calls):
            return True
        read = {each.path for each in calls if each.path and each.tool in (WIKI_READ, WIKI_SEARCH)}
        return any([await self.parts.wiki.is_from_outside(path) for path in read])

    async def write(self, write_id: str, write: WikiWrite) -> Receipt:
        marked = write.model_copy(update={"is_from_outside": await self.has_outside_text()})
        return await self.parts.wiki.write(self.origin, write_id, marked)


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
    skill: str | None = None
    is_from_outside: bool = False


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

    async def on_library(self, call: Call) -> LibraryRequest:
        return LibraryRequest(
            call.parts, call.origin, self.effect_id(call), is_from_outside=await call.has_outside_text()
        )


def part_of(text: str, part: int, name: str) -> tuple[str, int]:
    """With the number of parts."""
    parts = max(1, -(-len(text) // _PART_CHARACTERS))
    if part > parts:
        raise Invalid(f"'{name}' ends with part {parts}.")
    return text[(part - 1) * _PART_CHARACTERS : part * _PART_CHARACTERS], parts
