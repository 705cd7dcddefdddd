"""Slash commands. They are said to the office, which answers in chat, so every client has them."""

import re
from dataclasses import dataclass

from wuphf_domain.errors import Invalid
from wuphf_domain.likeness import closest
from wuphf_domain.masking import mask
from wuphf_domain.office.messages import Message, MessagePosted
from wuphf_domain.office.roster import OWNER

_COMMAND = re.compile(r"\s*/([a-z0-9][a-z0-9-]{0,30})(?:[\s:：]+|$)", re.IGNORECASE)
_SECRET_SETTING = re.compile(
    r"(?!unset\s)(?:set\s+)?\S*(?:key|token|secret|mcp.servers)[\s=:]+\S", re.IGNORECASE
)
# Telegram's and OpenClaw's, given where a pairing code or a session belongs.
_BRIDGE_TOKEN = re.compile(r"\d{5}:[\w-]{20}|(?<!\S)[0-9a-f]{32,}(?!\S)")
_TAKE_SETTINGS = ("config", "provider", "connect")
_ALIASES = {
    "ask": "lookup",
    "reset-dm": "clear",
    "routines": "calendar",
    "skill": "skills",
    "playbooks": "skills",
    "agents": "agent",
    "channels": "channel",
}


@dataclass(frozen=True)
class Help:
    arguments: str
    summary: str
    # It may wait for a model, the wiki or the rows. The others take effect before the next message does.
    is_slow: bool = False


COMMANDS = {
    "lookup": Help("QUESTION", "A cited answer from the wiki; also `/ask`", is_slow=True),
    "search": Help("WORDS", "The best passages", is_slow=True),
    "remember": Help("[TEXT]", "Keep this text, or the conversation, as a source", is_slow=True),
    "lint": Help("", "Check the wiki", is_slow=True),
    "skills": Help(
        "[show NAME | approve NAME [DIGEST] | reject NAME [REASON] | ACTION NAME]",
        "Skills and playbooks. The other actions are disable, enable, archive and restore",
        is_slow=True,
    ),
    "tasks": Help("[all]", "The tasks that are not over, or all", is_slow=True),
    "task": Help(
        "ACTION …",
        "`new [@OWNER] [repo:NAME] TITLE`; `assign ID @OWNER`; or, with an ID and maybe a note: show, "
        "approve, request_changes, block, resume, complete, review, release, cancel, merge, pr",
        is_slow=True,
    ),
    "requests": Help("", "What agents wait for you to answer", is_slow=True),
    "answer": Help("ID [CHOICE] [TEXT]", "Answer a request"),
    "policies": Help("[add RULE | remove ID]", "The standing rules in every prompt"),
    "calendar": Help(
        "[add NAME CRON [ZONE] MESSAGE | remove NAME]",
        "Routines, as in `/calendar add standup 0 9 * * mon-fri Europe/Lisbon @eng what is new?`",
        is_slow=True,
    ),
    "threads": Help("", "This channel's latest threads", is_slow=True),
    "clear": Help("", "Agents no longer see what was said here so far; also `/reset-dm`"),
    "focus": Help("", "Wake only those addressed, with the lead between specialists"),
    "collab": Help("", "Wake the lead for all that you say, and let specialists wake each other"),
    "1o1": Help("[MEMBER]", "Talk with one agent alone"),
    "pause": Help("[MEMBER]", "Start no more turns"),
    "resume": Help("[MEMBER]", "Go on after a pause, a loop or a usage limit"),
    "cancel": Help("[MEMBER | all]", "End the turns of this thread or channel, a member, or all"),
    "recover": Help("", "Try again the tasks that a failure or a limit blocked", is_slow=True),
    "reset": Help("", "Cancel all turns, lift every pause, and return to focus"),
    "agent": Help(
        "[add NAME ROLE | enable NAME | disable NAME | open NAME | close NAME | remove NAME"
        " | model NAME KIND [MODEL]]",
        "Members",
    ),
    "channel": Help("[add NAME | remove NAME | invite MEMBER | kick MEMBER]", "Channels"),
    "init": Help("[PACK]", "List the packs, or add the members of one"),
    "provider": Help("[KIND [MODEL]]", "What runs the agents"),
    "config": Help("[KEY | set KEY VALUE | unset KEY]", "Settings"),
    "connect": Help(
        "[telegram [CODE [#CHANNEL]] | openclaw [SESSION [@NAME]] | remove LINK]",
        "Bridges to other services",
        is_slow=True,
    ),
    "usage": Help("", "Tokens and cost, against the budgets", is_slow=True),
    "doctor": Help("", "Whether the office and its model are well", is_slow=True),
    "help": Help("", "This list"),
}


@dataclass(frozen=True)
class Command:
    name: str
    text: str

    @property
    def is_slow(self) -> bool:
        return self.name in COMMANDS and COMMANDS[self.name].is_slow

    @property
    def is_well_formed(self) -> bool:
        return self.name in COMMANDS and bool(COMMANDS[self.name].arguments or not self.text)

    @property
    def meant(self) -> str | None:
        """Itself, or the one that it is a misspelling of."""
        return self.name if self.name in COMMANDS else closest(self.name, COMMANDS)

    def words(self, count: int) -> list[str]:
        """Exactly so many. The last is all the rest, and those that are missing are empty."""
        return (self.text.split(maxsplit=count - 1) + [""] * count)[:count]

    def action(self) -> tuple[str, str]:
        first, rest = self.words(2)
        return first.lower(), rest

    def misused(self) -> Invalid:
        if self.name in COMMANDS:
            return Invalid(f"Write it as `{_written(self.name)}`. {COMMANDS[self.name].summary}.")
        guess = self.meant
        return Invalid(
            f"There is no command `/{self.name}`, and no agent was woken. "
            f"{f'Is it `/{guess}`?' if guess else '`/help` lists them.'}"
        )


def is_command(text: str) -> bool:
    """Whether it would be one, if the owner said it."""
    return bool(_COMMAND.match(text))


def command_in(message: Message | MessagePosted) -> Command | None:
    is_spoken = message.sender == OWNER and message.kind == "message"
    if not is_spoken or not (found := _COMMAND.match(message.content)):
        return None
    name = found[1].lower()
    return Command(_ALIASES.get(name, name), message.content[found.end() :].strip())


def holds_secret(command: Command) -> bool:
    """Also under a misspelt name."""
    if command.meant == "connect" and _BRIDGE_TOKEN.search(command.text):
        return True
    sets_a_key = _SECRET_SETTING.match(command.text) or mask(command.text).notice
    return bool(sets_a_key) and (command.name in _TAKE_SETTINGS or command.name not in COMMANDS)


def help_text() -> str:
    return "\n".join(f"- `{_written(name)}`: {usage.summary}" for name, usage in COMMANDS.items())


def _written(name: str) -> str:
    return f"/{name} {COMMANDS[name].arguments}".strip()
