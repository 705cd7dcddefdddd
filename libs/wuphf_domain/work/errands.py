"""Tool calls that only the turn's own runner can carry out. The broker checks and records them."""

from typing import Any

from wuphf_domain.payloads import Payload, Value


def errand_subject(attempt: str) -> str:
    return f"runner.turn.{attempt}"


class Errand(Payload):
    attempt: str
    # The last call that the broker has recorded. With the same, this is a call that it lost in a restart.
    after: int = 0

    @property
    def subject(self) -> str:
        return errand_subject(self.attempt)


class RunCommand(Errand):
    """Answered with `Ran`."""

    TYPE = "wuphf.errand.run-command.v1"

    command: str
    seconds: int


class WriteFile(Errand):
    TYPE = "wuphf.errand.write-file.v1"

    path: str
    content: str
    replacing: str | None


class HandIn(Errand):
    """Commit the worktree and run the tests. Answered with `Evidence`."""

    TYPE = "wuphf.errand.hand-in.v1"

    summary: str


class CallServer(Errand):
    """A tool of one of the owner's MCP servers."""

    TYPE = "wuphf.errand.call-server.v1"

    tool: str
    arguments: dict[str, Any]


class ServerAnswer(Value):
    text: str
