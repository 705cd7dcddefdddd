"""What a session is told, and where in the office each thing that it says belongs."""

import re
from typing import Literal

from wuphf_domain.bridges.crossing import Place
from wuphf_domain.memory.models import as_data
from wuphf_domain.office.messages import Message
from wuphf_domain.office.roster import DM_PREFIX, SYSTEM, is_human, is_outsider, named
from wuphf_domain.office.trust import Trust
from wuphf_domain.openclaw.transcript import Mark, Row, Wire
from wuphf_domain.payloads import Value
from wuphf_domain.text import one_line

# The gateway obeys `/model`, `/exec` and the like anywhere in a message. In JSON, `\/` is still a slash.
_DIRECTIVE = re.compile(r"(?<=[\s\ufeff])/")
# What the gateway tells a session when it takes up a run that its restart has cut off.
_RECOVERY = "main_session_restart_recovery"


class Exchange(Value):
    """The last message that the session was given. It gets the next only once this one is over."""

    key: str
    place: Place
    # An answer continues the message's chain, so that the limit on loops holds, and has no more trust.
    chain: str
    cause: str
    trust: Trust
    stage: Literal["sent", "asked", "over"] = "sent"


class Position(Value):
    mark: Mark
    exchange: Exchange | None = None

    def stage_of(self, key: str) -> str | None:
        return self.exchange.stage if self.exchange and self.exchange.key == key else None

    def at_stage(self, stage: str) -> "Position":
        return Position(
            mark=self.mark, exchange=self.exchange and self.exchange.model_copy(update={"stage": stage})
        )

    def answered_by(self, row: Row) -> Exchange | None:
        """None for what the office has not asked for, which may be private."""
        if (asked := self.exchange) and (asked.stage == "asked" or row.record.run_id == asked.key):
            return asked
        return None

    def past(self, row: Row) -> "Position":
        moved = Position(mark=Mark.of(row), exchange=self.exchange)
        if (asked := self.exchange) is None:
            return moved
        if row.role == "user" and row.idempotency_key == f"{asked.key}:user":
            return moved.at_stage("asked")
        is_anothers = row.role == "user" and row.provenance.source_tool != _RECOVERY
        is_final = is_speech(row) and row.stop_reason != "toolUse"
        return moved.at_stage("over") if asked.stage == "asked" and (is_anothers or is_final) else moved


class Run(Wire):
    """A gateway knows of a run only until it restarts."""

    status: str = ""
    error: str = ""
    summary: str = ""

    @property
    def has_ended(self) -> bool:
        return self.status in ("ok", "error")

    def excuse(self, member: str) -> str:
        if self.status == "error":
            return f"@{member} could not finish. OpenClaw says: {one_line(self.error or self.summary, 400)}"
        return f"@{member} ended its turn without an answer here. If one comes later, it will be in its DM."


def is_speech(row: Row) -> bool:
    return row.role == "assistant" and row.stop_reason != "error" and bool(row.text)


def told(message: Message, member: str) -> str:
    """As a JSON string, no text can pass for another speaker's, or for a command to the gateway."""
    place = "your DM with the owner" if message.channel == DM_PREFIX + member else f"#{message.channel}"
    speaker = named(message.sender) + (", who is not of the team," if is_outsider(message.sender) else "")
    text = _DIRECTIVE.sub(r"\\/", as_data(message.content))
    is_agent = message.sender != SYSTEM and not is_human(message.sender)
    last_word = " A colleague hears it only if you mention them." if is_agent else ""
    return (
        f"You are @{member} in a WUPHF office. In {place}, {speaker} wrote: {text}\n"
        f"Your reply is posted there.{last_word}"
    )
