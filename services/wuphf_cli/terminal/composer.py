"""The box to write in."""

import os
import re
from collections.abc import Callable, Iterable
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.widgets import TextArea

from wuphf_domain.office.commands import COMMANDS

_COMPLETABLE = re.compile(r"(^/|(?<!\S)@)[\w-]*\Z")


def completion(typed: str, members: Iterable[str]) -> str:
    """What all the commands or mentions that fit have next."""
    if not (found := _COMPLETABLE.search(typed)):
        return ""
    words = [*(f"/{name} " for name in (*COMMANDS, "reply", "quit")), *(f"@{slug} " for slug in members)]
    fitting = [word for word in words if word.startswith(found[0])]
    return os.path.commonprefix(fitting)[len(found[0]) :]  # noqa: RUF071


class Composer(TextArea):
    """Keys act here, in the order typed: a binding or a message would run after keys that came later."""

    # For the footer, where they can be clicked.
    BINDINGS: ClassVar[list[BindingType]] = [
        ("ctrl+j", "new_line", "New line"),
        ("ctrl+n", "step(1)", "Next channel"),
        ("ctrl+p", "step(-1)", "Previous"),
    ]

    def __init__(self, on_submit: Callable[[str], None], on_step: Callable[[int], None]) -> None:
        super().__init__(highlight_cursor_line=False, placeholder="@ names an agent, / starts a command")
        self.members: list[str] = []
        self._submit, self._step = on_submit, on_step

    def fill(self, text: str) -> None:
        self.text = text
        self.move_cursor(self.document.end)

    def action_new_line(self) -> None:
        self.insert("\n")

    def action_step(self, by: int) -> None:
        self._step(by)

    def update_suggestion(self) -> None:
        self.suggestion = completion(self.text, self.members) if self.cursor_at_end_of_text else ""

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            if text := self.text.strip():
                self._submit(text)
            self.clear()
        elif event.key == "ctrl+j":
            self.action_new_line()
        elif event.key in ("ctrl+n", "ctrl+p"):
            self._step(1 if event.key == "ctrl+n" else -1)
        elif event.key == "tab" and self.suggestion:
            self.insert(self.suggestion)
        else:
            return
        event.prevent_default().stop()
