"""Carrying out a command, and answering where it was said."""

from collections.abc import Sequence

from pydantic import ValidationError

from wuphf_broker.commands import memory, office, skills, steering, work
from wuphf_broker.commands.said import Said
from wuphf_broker.durables import SLOW_COMMANDS
from wuphf_broker.parts import Parts
from wuphf_bus.consumers import consume
from wuphf_bus.envelope import Recorded
from wuphf_bus.service import together
from wuphf_domain.errors import Overloaded, Refusal, invalid
from wuphf_domain.ids import derive_id
from wuphf_domain.office.commands import Command, command_in
from wuphf_domain.office.messages import MessagePosted, notice, split_reply
from wuphf_domain.office.remembering import text_to_remember
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.operations import Done

HANDLERS = memory.HANDLERS | office.HANDLERS | skills.HANDLERS | steering.HANDLERS | work.HANDLERS


async def obey(parts: Parts, event: Recorded[MessagePosted], command: Command) -> None:
    message, envelope = event.payload.recorded(event.sequence, event.envelope.time), event.envelope
    said = Said(
        parts, envelope.effect_by(message.sender), derive_id(envelope.id, event.sequence), message, command
    )
    try:
        if not command.is_well_formed:
            raise command.misused()
        answer = await HANDLERS[command.name](said)
    except ValidationError as error:
        answer = invalid(error.errors()).message
    except (Refusal, Overloaded) as refusal:
        answer = refusal.message
    for number, part in enumerate(split_reply(answer)):
        reply = notice(message.channel, message.reply_to, part)
        await parts.bus.append(reply, envelope.effect_by(SYSTEM), once=derive_id(said.id, "answer", number))


async def obey_slow_commands(parts: Parts) -> None:
    async def on_message(event: Recorded[MessagePosted]) -> None:
        command = command_in(event.payload)
        # "Remember this" needs no slash, and then wakes an agent too.
        if command is None and (text := text_to_remember(event.payload)) is not None:
            command = Command("remember", text)
        if command and command.is_slow and not event.payload.said_at:
            await obey(parts, event, command)

    async def side_by_side(batch: Sequence[Recorded[MessagePosted]]) -> list[Done]:
        """A quick lookup does not wait for one that asks a model."""
        await together(*map(on_message, batch))
        return [Done()] * len(batch)

    await consume(parts.bus, SLOW_COMMANDS, side_by_side)
