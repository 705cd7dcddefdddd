"""All that the bridge asks of a transport. `docs/add-a-transport.md` has an example.

What a method raises decides what happens, and its message is shown to the owner:

    Unavailable     `retrying`: called again after a pause that grows, or after that of `RetryAfter`
    Refusal         `refused`: the owner must act. Called again once a minute, or when its settings change
    Undeliverable   from `send` only: this one message is given up, and the channel is told why
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from wuphf_bridge.office import Office
from wuphf_domain.bridges.links import Link, Remote
from wuphf_domain.bridges.orders import Connect
from wuphf_domain.errors import Unavailable
from wuphf_domain.office.config import Config
from wuphf_domain.office.messages import Message


class RetryAfter(Unavailable):
    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


class Undeliverable(Exception):
    """No later try would do better, and the messages behind this one must not wait for it."""


@dataclass(frozen=True)
class Outgoing:
    # The same each time that this part is tried, for a far end that can tell a repeat.
    key: str
    # One of `Transport.parts`.
    text: str
    message: Message


@dataclass(frozen=True)
class Found:
    remote: Remote
    # From a transport that joins members, which also sees to it that the roster has this one.
    member: str | None = None


class Transport(ABC):
    """Making one does no I/O. It is made anew when one of its settings changes."""

    def __init__(self, office: Office, config: Config) -> None:
        self.office = office
        self.config = config

    @abstractmethod
    async def listen(self) -> None:
        """Call `office.is_up` once connected, and `office.hear` for each message, until cancelled."""

    @abstractmethod
    async def send(self, link: Link, outgoing: Outgoing) -> None:
        """Return once the far end has it. A link's parts come one at a time, in order."""

    @abstractmethod
    async def find(self, order: Connect) -> Found:
        """What the owner means by `order.remote`. The owner is waiting, so nothing is tried again."""

    def parts(self, message: Message) -> Sequence[str]:
        """The message as the far end takes it. It must give the same parts each time."""
        return [message.content]

    async def offers(self) -> Sequence[Remote]:
        """What the owner can choose from."""
        return ()

    async def linked(self, link: Link) -> None:  # noqa: B027
        """The link has been stored."""

    async def unlinked(self, link: Link) -> None:  # noqa: B027
        """The link has been removed."""

    async def show_typing(self, link: Link) -> None:  # noqa: B027
        """Called every few seconds while an agent works on an answer in the link's channel."""

    async def close(self) -> None:  # noqa: B027
        """Nothing else is called after this."""
