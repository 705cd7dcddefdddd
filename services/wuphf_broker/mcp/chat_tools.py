"""Chat, for an agent in its turn."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from wuphf_broker.mcp.tool import Call, Result, Tool
from wuphf_domain.errors import Forbidden
from wuphf_domain.memory.models import as_data
from wuphf_domain.office import steps
from wuphf_domain.office.messages import StatusSet
from wuphf_domain.office.packets import transcript
from wuphf_domain.office.roster import is_open_to
from wuphf_domain.text import Text, one_line

MessageId = Annotated[int, Field(ge=1, le=10**15)]


class PlainBroadcast(Tool):
    """Post a markdown message."""

    NAME = steps.BROADCAST

    content: Text
    channel: Text | None = Field(default=None, description="Leave out to post where you were addressed")

    async def run(self, call: Call) -> Result:
        return await self.post(call, (), None, is_new_topic=False)

    async def post(
        self, call: Call, tagged: Sequence[str], reply_to: int | None, *, is_new_topic: bool
    ) -> Result:
        wake, chat = call.grant.turn.wake, call.parts.chat
        channel = await _channel(call, self.channel)
        thread = reply_to or (wake.thread if channel == wake.channel and not is_new_topic else None)
        message = await chat.composed(call.origin, channel, self.content, tagged, thread)
        await _check_open_thread(call, message.reply_to)
        posted = await chat.append(call.origin, self.effect_id(call), message)
        is_here = channel == wake.channel and (message.reply_to == wake.thread or wake.thread is None)
        return Result(
            f"Posted as message {posted}.",
            f"posted message {posted} in #{channel}",
            posted="here" if is_here else "elsewhere",
            woke_someone=bool(message.tagged),
        )


class Broadcast(PlainBroadcast):
    """Post a markdown message."""

    tagged: tuple[Text, ...] = Field(default=(), max_length=40, description="Members to wake")
    reply_to_id: MessageId | None = None
    new_topic: bool = Field(default=False, description="In the channel, not in this thread")

    async def run(self, call: Call) -> Result:
        return await self.post(call, self.tagged, self.reply_to_id, is_new_topic=self.new_topic)


class Poll(Tool):
    """Read a channel or a thread: the messages after since_id, or else the newest."""

    NAME = steps.POLL

    channel: Text | None = None
    thread_id: MessageId | None = None
    since_id: int | None = Field(default=None, ge=0, le=10**15)
    limit: int = Field(default=10, ge=1, le=100)

    async def run(self, call: Call) -> Result:
        channel, wake, thread = await _channel(call, self.channel), call.grant.turn.wake, self.thread_id
        if not is_open_to(channel, call.actor):
            # It has a task that was opened in another's DM, and sees only that.
            thread = wake.thread
        messages = await call.parts.chat.read(
            channel, self.limit, self.since_id, thread=thread, only_shared=not call.is_private
        )
        text = transcript(messages, keep_newest=self.since_id is None)
        return Result(text or "No messages.", f"read #{channel}")


class React(Tool):
    """Put an emoji on a message of this channel. It wakes no one."""

    NAME = steps.REACT

    message_id: MessageId
    emoji: Text

    async def run(self, call: Call) -> Result:
        await call.parts.chat.react(
            call.origin, self.effect_id(call), call.caller.channel, self.message_id, self.emoji
        )
        return Result("Done.", f"put {self.emoji} on message {self.message_id}")


class Status(Tool):
    """Say in a few words what you are doing. It wakes no one."""

    NAME = steps.STATUS

    status: Text

    async def run(self, call: Call) -> Result:
        status = one_line(self.status, 120)
        await call.parts.bus.append(StatusSet(agent=call.actor, status=status), call.origin)
        return Result("Done.", f"status: {status}")


class Channels(Tool):
    """List the channels and their members."""

    NAME = steps.CHANNELS

    async def run(self, call: Call) -> Result:
        rooms = (await call.parts.aggregates.roster()).rooms.values()
        lines = (as_data(room.model_dump(include={"slug", "description", "members"})) for room in rooms)
        return Result("\n".join(lines), "listed the channels")


async def _check_open_thread(call: Call, thread: int | None) -> None:
    """Under an agent's name, an outsider's words would reach the task's next turn as a colleague's."""
    if call.grant.is_for_outsider and thread != call.grant.turn.wake.thread:
        task = await call.parts.aggregates.task_in(thread)
        if task and task.trust != "outsider" and not task.is_over:
            raise Forbidden(f"A guest or a bridged chat cannot steer {task.id}. Ask the owner.")


async def _channel(call: Call, asked_for: str | None) -> str:
    """The turn's own channel, or another that the agent belongs to."""
    own = call.caller.channel
    channel = (await call.parts.aggregates.roster()).channel(asked_for or own)
    if channel.slug != own and call.actor not in channel.members:
        raise Forbidden(f"You are not a member of '{channel.slug}'. Leave out `channel`, or ask the lead.")
    if channel.dm_agent and not call.is_private:
        raise Forbidden("Your DM with the owner is closed to a turn that someone else has caused.")
    return channel.slug


TOOLS: tuple[type[Tool], ...] = (Broadcast, Poll, React, Status, Channels)
