"""The original's commands and spellings that are not simply ours too."""

import asyncio
import json
import os
import re
import sys
from itertools import takewhile
from typing import TYPE_CHECKING

import typer

from wuphf_cli.commands.mcp import serve
from wuphf_cli.home import Home, HomeOption
from wuphf_cli.listening import on_the_bus
from wuphf_domain.errors import Invalid, Unavailable
from wuphf_domain.moving.settings import respelt_variables
from wuphf_domain.office.commands import command_in
from wuphf_domain.office.messages import MessagePosted, chat_subject
from wuphf_domain.office.roster import OWNER, SYSTEM
from wuphf_domain.text import mend, printable

if TYPE_CHECKING:
    from wuphf_bus.bus import Bus

_SWITCHES = (
    "from-scratch|collab|opus-ceo|unsafe|no-nex|no-open|legacy-tui|version|json|dry-run|unsafe-lan|help"
)
_WITH_VALUE = (
    "pack|blueprint|provider|memory-backend|1o1|web-port|broker-port|workspace|cmd|format|api-key"
    "|agent|limit|from|bind|to|message"
)
# Go takes a flag with one dash too, and a switch with a value.
_ONE_DASH = re.compile(rf"-({_SWITCHES}|{_WITH_VALUE})(=.*)?", re.DOTALL)
_SWITCHED = re.compile(rf"--?(?P<name>{_SWITCHES})=(?:(?P<on>1|t|true)|0|f|false)", re.IGNORECASE)
# Those of its commands that take no free text, in which a word might only look like a flag.
_COMMANDS = ("up", "init", "shred", "log", "import", "memory", "share", "workspace", "skills")
_CHANNEL = "general"
_LOOK_SECONDS, _PATIENCE_SECONDS = 0.2, 300


def in_our_spelling(arguments: list[str]) -> list[str]:
    """The variables too, for this process and all that it starts."""
    os.environ.update(respelt_variables(os.environ))
    if not arguments or not (arguments[0] in _COMMANDS or arguments[0].startswith("-")):
        return arguments
    flags = list(takewhile(lambda word: word != "--", arguments))
    return [word for flag in flags for word in _respelt(flag)] + arguments[len(flags) :]


def _respelt(word: str) -> list[str]:
    if switch := _SWITCHED.fullmatch(word):
        return [f"--{switch['name']}"] if switch["on"] else []
    return [f"-{word}" if _ONE_DASH.fullmatch(word) else word]


def upgrade() -> None:
    """Say how to upgrade."""
    raise Invalid(
        "This WUPHF does not upgrade itself. Stop the office, and install the newer one as you did this: "
        "`git pull` and `make run` in a clone, or `pip install --upgrade` with its path or URL."
    )


def mcp_team(context: typer.Context, home: HomeOption = None) -> None:
    """As `wuphf mcp`."""
    print("As `wuphf mcp`, this serves the memory. Only a turn has the tools of chat.", file=sys.stderr)
    serve(context, home)


def run_slash_command(home: Home, typed: str, *, as_json: bool) -> None:
    """As if the owner had typed it in the main channel of the running office."""
    content = f"/{mend(typed).strip().removeprefix('/')}"
    if (command := command_in(MessagePosted(channel=_CHANNEL, sender=OWNER, content=content))) is None:
        raise Invalid("--cmd takes a slash command, as in `--cmd /tasks`. `--cmd /help` lists them.")
    if not command.is_well_formed:
        raise command.misused()
    with home.client() as client:
        asked = client.post_message(_CHANNEL, content)
    answer = on_the_bus(home, "cmd", lambda bus: _answer_to(bus, asked))
    print(json.dumps({"command": content, "answer": answer}) if as_json else printable(answer))


async def _answer_to(bus: "Bus", asked: int) -> str:
    """Only the bus tells it from other notices. It may come in parts, so it must have stopped growing."""
    subject, parts = chat_subject(_CHANNEL), list[str]()
    cause = await bus.at(subject, MessagePosted, asked)
    for _ in range(round(_PATIENCE_SECONDS / _LOOK_SECONDS)):
        await asyncio.sleep(_LOOK_SECONDS)
        earlier = parts
        parts = [
            each.payload.content
            for each in await bus.history(subject, MessagePosted, after=asked)
            if cause and each.envelope.causationid == cause.envelope.id and each.payload.sender == SYSTEM
        ]
        if parts and parts == earlier:
            return "".join(parts)
    raise Unavailable(f"The office has not answered yet. It will in #{_CHANNEL}.")
