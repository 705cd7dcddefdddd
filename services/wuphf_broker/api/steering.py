"""Settings, stopping and going on, and what the turns have done and cost."""

from typing import Annotated, Any

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_broker.team import steering, usage
from wuphf_broker.team.configuring import configure
from wuphf_broker.team.steering import Canceled
from wuphf_domain.errors import NotFound
from wuphf_domain.office.commands import COMMANDS, Help
from wuphf_domain.office.controls import Controls
from wuphf_domain.office.roster import EVERYONE
from wuphf_domain.office.spending import UsageReport
from wuphf_domain.office.turn_log import LoggedTurn, TurnPrompted, prompt_subject
from wuphf_domain.text import Text

router = APIRouter(tags=["steering"])


class Who(Body):
    agent: Text = EVERYONE


class WhoAndWhere(Who):
    channel: Text | None = None


class LogWanted(BaseModel):
    agent: Text | None = None
    task: Text | None = None
    limit: int = Field(default=20, ge=1, le=500)


class Turns(BaseModel):
    turns: list[LoggedTurn]


@router.get("/config")
async def read_config(parts: WithParts) -> dict[str, Any]:
    """Every setting as it holds now. A secret shows only whether it is set."""
    return (await parts.config.current()).shown()


@router.post("/config")
async def change_config(changes: dict[str, Any], command: AsCommand, parts: WithParts) -> dict[str, Any]:
    """Written to `config.json`, and in force from the next turn. Null unsets a key."""
    return (await configure(parts, command.origin, changes)).shown()


@router.get("/commands")
async def list_commands() -> dict[str, Help]:
    """The slash commands. One is run by posting it as a message."""
    return COMMANDS


@router.get("/controls")
async def read_controls(parts: WithParts) -> Controls:
    return await parts.aggregates.controls()


@router.post("/pause")
async def pause(who: Who, command: AsCommand, parts: WithParts) -> Controls:
    """Turns under way finish. What is asked meanwhile is kept."""
    return await steering.pause(parts, command.origin, command.id, who.agent)


@router.post("/resume")
async def resume(who: Who, command: AsCommand, parts: WithParts) -> Controls:
    return await steering.resume(parts, command.origin, who.agent)


@router.post("/cancel")
async def cancel(meant: WhoAndWhere, command: AsCommand, parts: WithParts) -> Canceled:
    """End running and waiting turns, with every process that they have started, and pending requests."""
    channel = meant.channel and (await parts.aggregates.roster()).channel(meant.channel).slug
    return await steering.cancel(parts, command.origin, command.id, meant.agent, channel)


@router.get("/turns")
async def list_turns(wanted: Annotated[LogWanted, Query()], parts: WithParts) -> Turns:
    """The newest, oldest first: why each woke, its tool calls, how it ended and what it used."""
    return Turns(turns=await usage.turn_log(parts, wanted.limit, wanted.agent, wanted.task))


@router.get("/turns/{turn_id}/prompt")
async def read_prompt(
    turn_id: Annotated[str, Path(pattern=r"^[0-9A-Za-z-]{1,80}$")],
    parts: WithParts,
    attempt: Annotated[int, Query(ge=1, le=1_000)] = 1,
) -> TurnPrompted:
    """What the model was told at the start of a turn."""
    if (found := await parts.bus.last(prompt_subject(turn_id, attempt), TurnPrompted)) is None:
        raise NotFound(
            "Nothing is kept of what this turn was told. It asked no model, or is over a week old."
        )
    return found.payload


@router.get("/usage")
async def read_usage(parts: WithParts) -> UsageReport:
    return await usage.usage_report(parts)
