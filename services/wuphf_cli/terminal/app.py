"""Channels, one's messages and a composer, kept in step with the office's events."""

import asyncio
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import ClassVar

from textual import on
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Footer, OptionList, Static
from textual.widgets.option_list import Option

from wuphf_cli.terminal.composer import Composer
from wuphf_cli.terminal.outbox import Outbox
from wuphf_cli.terminal.transcript import Transcript
from wuphf_client import AsyncOfficeClient, OfficeError, Unavailable
from wuphf_domain.office.messages import Message
from wuphf_domain.office.roster import OWNER, SYSTEM, Channel
from wuphf_domain.text import one_line

_RECONNECT_SECONDS = 1


class Chat(App[None]):
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "Composer"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pageup", "older", "Older", priority=True),
        Binding("pagedown", "newer", "Newer", priority=True, show=False),
        Binding("ctrl+q", "quit", "Quit"),
    ]
    CSS = """
    OptionList { width: 25%; max-width: 24; height: 1fr; max-height: 100%; border: none; }
    Transcript > Static { padding: 0 1 1 1; }
    #state { padding: 0 1; color: $text-muted; }
    Composer { height: auto; max-height: 10; }
    ToastRack { dock: top; align: right top; }
    """

    def __init__(self, office: AsyncOfficeClient, channel: str) -> None:
        super().__init__()
        self._office = office
        self._channel = channel
        self._channels: list[Channel] = []
        self._names: dict[str, str] = {}
        self._unread = Counter[str]()
        self._drafts: dict[str, str] = {}
        self._working: dict[str, str] = {}
        # So that a message is never added to a transcript that is being swapped for another.
        self._showing = asyncio.Lock()
        self._outbox = Outbox(office, self._show_unsent, self._give_back)
        self._sidebar, self._transcript = OptionList(), Transcript()
        # Every key is for the composer.
        self._sidebar.can_focus = False
        self._composer = Composer(self._submit, self._step)
        self._state = Static("Connecting…", id="state", markup=False)

    def compose(self) -> ComposeResult:
        with Horizontal():
            yield self._sidebar
            yield Vertical(self._transcript, self._state, self._composer)
        yield Footer()

    def on_mount(self) -> None:
        self._transcript.anchor()
        # Requests are made in workers, since no key is heard while a handler waits.
        self.run_worker(self._follow())
        self.run_worker(self._outbox.send())

    @property
    def unsent(self) -> list[str]:
        return self._outbox.texts

    async def _follow(self) -> None:
        position = None
        while True:
            try:
                with suppress(Unavailable):
                    async for event in self._office.events(after=position):
                        await self._apply(event.event, event.data)
                        position = event.id
            except OfficeError as error:
                self.exit(return_code=1, message=Content(error.message))
                return
            self._state.update("Reconnecting… You will miss nothing.")
            await asyncio.sleep(_RECONNECT_SECONDS)

    async def _apply(self, name: str, data: str) -> None:
        if name in ("ready", "office_changed"):
            await self._read_roster()
        if name == "ready":
            await self._read_messages()
        elif name == "message":
            await self._arrived(Message.model_validate_json(data))
        elif name == "activity":
            activity = json.loads(data)
            self._working[activity["agent"]] = "" if activity["state"] == "idle" else activity["channel"]
        self._show_who_works()

    async def _read_roster(self) -> None:
        self._channels, members = await self._office.channels(), await self._office.members()
        self._names = {OWNER: "You", SYSTEM: "Office"} | {each.slug: each.name for each in members}
        self._composer.members = [each.slug for each in members]
        if self._channels and self._channel not in (each.slug for each in self._channels):
            self._open(self._channels[0].slug)
        self._show_channels()

    async def _read_messages(self, before_id: int | None = None) -> None:
        messages = await self._office.messages(channel := self._channel, before_id=before_id)
        async with self._showing:
            if channel == self._channel:
                await self._transcript.add(messages, self._names)

    async def _arrived(self, message: Message) -> None:
        async with self._showing:
            if message.channel == self._channel:
                await self._transcript.add([message], self._names)
            else:
                self._unread[message.channel] += 1
                self._show_channels()

    def _open(self, channel: str) -> None:
        self._drafts[self._channel], self._channel = self._composer.text, channel
        self._composer.fill(self._drafts.get(channel, ""))
        del self._unread[channel]
        self._show_channels()
        self._show_who_works()
        self.run_worker(self._load())

    async def _load(self) -> None:
        async with self._showing:
            await self._transcript.empty()
        with self._telling_failure():
            await self._read_messages()

    def _show_channels(self) -> None:
        def option(channel: Channel) -> Option:
            label = f"@{channel.dm_agent}" if channel.dm_agent else f"#{channel.slug}"
            unread = self._unread[channel.slug]
            return Option(Content.styled(f"{label} ({unread})", "bold") if unread else label, channel.slug)

        self._sidebar.set_options(map(option, self._channels))
        slugs = [each.slug for each in self._channels]
        self._sidebar.highlighted = slugs.index(self._channel) if self._channel in slugs else None

    def _show_who_works(self) -> None:
        here = [
            self._names.get(slug, slug) for slug, place in self._working.items() if place == self._channel
        ]
        self._state.update(one_line(f"Working: {', '.join(here)}") if here else "")

    @on(OptionList.OptionSelected)
    def _chosen(self, chosen: OptionList.OptionSelected) -> None:
        self._open(str(chosen.option_id))

    def _submit(self, text: str) -> None:
        if text.lower() in ("/quit", "/exit"):
            self.exit()
        else:
            self._outbox.add(self._channel, text)
            self._transcript.anchor()

    def _show_unsent(self, count: int) -> None:
        self._composer.border_title = f"Not sent yet: {count}" if count else None

    def _give_back(self, channel: str, text: str, cause: str) -> None:
        self.notify(one_line(cause, 400), severity="error", markup=False)
        if channel == self._channel:
            self._composer.fill("\n".join(filter(None, (text, self._composer.text))))
        else:
            self._drafts[channel] = "\n".join(filter(None, (text, self._drafts.get(channel))))

    def _step(self, by: int) -> None:
        if self._sidebar.highlighted is not None:
            self._open(self._channels[(self._sidebar.highlighted + by) % len(self._channels)].slug)

    def action_older(self) -> None:
        if self._transcript.scroll_y > 0:
            self._transcript.scroll_page_up(animate=False)
        elif self._transcript.ids:
            self.run_worker(self._load_older(self._transcript.children[0], self._transcript.ids[0]))

    async def _load_older(self, first: Widget, first_id: int) -> None:
        with self._telling_failure():
            await self._read_messages(before_id=first_id)
        if first in self._transcript.children:
            self.call_after_refresh(self._transcript.scroll_to_center, first, animate=False)

    def action_newer(self) -> None:
        self._transcript.scroll_page_down(animate=False)

    @contextmanager
    def _telling_failure(self) -> Iterator[None]:
        try:
            yield
        except OfficeError as error:
            self.notify(one_line(error.message, 400), severity="error", markup=False)
