"""How the office stands with a service outside it."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from wuphf_domain.payloads import Value

State = Literal["up", "connecting", "retrying", "refused"]


class Connection(Value):
    name: str
    state: State = Field(description="`retrying` mends by itself; `refused` waits for the owner")
    detail: str = Field(default="", description="The cause, and what to do about it")
    since: datetime

    def describe(self) -> str:
        return f"{self.name}: {self.state}. {self.detail}".strip()
