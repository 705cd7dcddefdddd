"""A turn as it is looked back on."""

from datetime import datetime

from pydantic import Field

from wuphf_domain.office.desk import Ending, Wake
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import one_line


def prompt_subject(turn_id: str, attempt: int) -> str:
    return f"prompt.{turn_id}.{attempt}"


class TurnPrompted(Payload):
    """What an attempt was told. It is only for looking back, and expires."""

    TYPE = "wuphf.turn.prompted.v1"

    turn_id: str
    attempt: int
    prefix: str
    packet: str

    @property
    def subject(self) -> str:
        return prompt_subject(self.turn_id, self.attempt)


class LoggedCall(Value):
    tool: str
    ok: bool
    summary: str


class LoggedTurn(Value):
    """One attempt."""

    id: str
    attempt: int
    agent: str
    wake: Wake
    started_at: datetime
    ended_at: datetime | None
    ending: Ending | None = Field(description="None while it runs, and if its runner died")
    calls: list[LoggedCall]

    def lines(self) -> list[str]:
        wake, ending = self.wake, self.ending
        place = f"#{wake.channel}" + (f" {ending.task}" if ending and ending.task else "")
        how = "not ended"
        if ending and self.ended_at:
            seconds = (self.ended_at - self.started_at).total_seconds()
            how = f"{ending.outcome} in {seconds:.1f} s" + (f", {ending.usage}" if ending.provider else "")
        when = f"{self.started_at.astimezone():%Y-%m-%d %H:%M:%S}"
        head = f"{when}  @{self.agent} in {place} ({wake.reason}): {how}"
        calls = [f"    {call.tool}{'' if call.ok else ' failed'}: {call.summary}" for call in self.calls]
        return [
            head,
            *([f"    offered: {', '.join(ending.offered)}"] if ending and ending.offered else []),
            *calls,
            *([f"    {one_line(ending.problem, 600)}"] if ending and ending.problem else []),
        ]
