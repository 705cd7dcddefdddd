"""What the three servers have in common."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from wuphf_cli.supervision.child import Program


@dataclass(frozen=True)
class Server:
    """A private server that is configured and can be started."""

    program: Program
    url: str
    port: int


@dataclass(frozen=True)
class ServerKind:
    name: str
    # Downloads the server unless that was done before, and says where it is.
    fetch: Callable[[], Path]
    # Takes what `fetch` returned, and the folder for this server's data.
    configure: Callable[[Path, Path], Server]

    @property
    def setting(self) -> str:
        return f"{self.name}_url"

    @property
    def variable(self) -> str:
        return f"WUPHF_{self.setting.upper()}"

    @property
    def outside_url(self) -> str | None:
        return os.environ.get(self.variable) or None


def bare_environment() -> dict[str, str]:
    """Servers get none of the user's variables: neither API keys, nor a stray PGDATA or JAVA_TOOL_OPTIONS."""
    return {"PATH": os.defpath, "LC_ALL": "C.UTF-8" if os.uname().sysname == "Linux" else "en_US.UTF-8"}
