"""Chat, for an agent in its turn."""

from pydantic import Field

from wuphf_broker.mcp.tool import Call, Result, Tool
from wuphf_domain.errors import Forbidden
from wuphf_domain.office import steps
from wuphf_domain.office.prompts import transcript
from wuphf_domain.text import Text


class Broadcast(Tool):
    """Post a markdown message."""

    NAME = steps.BROADCAST

    content: Text
    channel: Text | None = Field(default=None, description="Leave out to post where you were addressed")

    async def run(self, call: Call) -> Result:
        channel = await _channel(call, self.channel)
        posted = await call.parts.chat.post(call.origin, self.effect_id(call), channel, self.content)
        return Result(
            f"Posted as message {posted}.", f"posted message {posted} in #{channel}", posted_in=channel
        )


class Poll(Tool):
    """Read a channel: the messages after since_id, or else the newest."""

    NAME = steps.POLL

    channel: Text | None = None
    since_id: int | None = Field(default=None, ge=0, le=10**15)
    limit: int = Field(default=10, ge=1, le=100)

    async def run(self, call: Call) -> Result:
        channel = await _channel(call, self.channel)
        messages = await call.parts.chat.read(channel, self.limit, self.since_id)
        text = transcript(messages, keep_newest=self.since_id is None)
        return Result(text or "No messages.", f"read #{channel}")


async def _channel(call: Call, asked_for: str | None) -> str:
    """The turn's own channel, or another that the agent belongs to."""
    own = call.caller.channel
    channel = (await call.parts.aggregates.roster()).channel((asked_for or own).removeprefix("#"))
    if channel.slug != own and call.actor not in channel.members:
        raise Forbidden(f"You are not a member of '{channel.slug}'.")
    return channel.slug


TOOLS: tuple[type[Tool], ...] = (Broadcast, Poll)
