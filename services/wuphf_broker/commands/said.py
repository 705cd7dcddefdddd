"""A command, with all that its handler needs."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass

from wuphf_broker.parts import Parts
from wuphf_bus.envelope import Origin
from wuphf_domain.office.commands import Command
from wuphf_domain.office.messages import Message


@dataclass(frozen=True)
class Said:
    parts: Parts
    origin: Origin
    # The same for each delivery of the message.
    id: str
    message: Message
    command: Command


# Returns the answer. It may be empty if what the command causes is said anyway.
Handler = Callable[[Said], Awaitable[str]]


def listed(lines: Iterable[str], if_none: str) -> str:
    return "\n".join(f"- {line}" for line in lines) or if_none
