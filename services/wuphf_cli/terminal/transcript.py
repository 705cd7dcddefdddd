"""One channel's messages, replies among them, in the order in which they were said."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from datetime import datetime

from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from wuphf_domain.office.messages import Message
from wuphf_domain.text import one_line, printable


class Transcript(VerticalScroll, can_focus=False):
    def __init__(self) -> None:
        super().__init__()
        self.ids: list[int] = []

    async def empty(self) -> None:
        self.ids = []
        await self.remove_children()
        self.anchor()

    async def add(self, messages: Iterable[Message], names: Mapping[str, str]) -> None:
        """One that is both read and streamed shows once."""
        for message in messages:
            place = bisect_left(self.ids, message.id)
            if self.ids[place : place + 1] != [message.id]:
                before = place if place < len(self.ids) else None
                self.ids.insert(place, message.id)
                await self.mount(Static(_shown(message, names)), before=before)


def _shown(message: Message, names: Mapping[str, str]) -> Content:
    """Built from parts, never parsed, so that no text can style or steer the terminal."""
    at = message.timestamp.astimezone()
    day = "" if at.date() == datetime.now(at.tzinfo).date() else f"{at:%Y-%m-%d} "
    thread = f", in reply to {message.reply_to}" if message.reply_to else ""
    return Content.assemble(
        (one_line(names.get(message.sender, message.sender)), "bold $text-primary"),
        (f"  {day}{at:%H:%M}  no. {message.id}{thread}\n", "$text-muted"),
        printable(message.content),
    )
