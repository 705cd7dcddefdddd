"""The files that tell systemd or launchd to keep an office running."""

import plistlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from wuphf_cli.supervision.supervisor import SUPERVISOR_PATIENCE
from wuphf_domain.errors import Invalid

_RESTART_SECONDS = 5
_STOP_SECONDS = int(SUPERVISOR_PATIENCE)
_VARIABLE = re.compile("[A-Za-z_][A-Za-z0-9_]*")


@dataclass(frozen=True)
class Launch:
    command: Sequence[str]
    environment: Mapping[str, str]
    # The office prints its sign-in link, which must not reach the system's log.
    log: Path

    def __post_init__(self) -> None:
        for name, value in self.environment.items():
            if not _VARIABLE.fullmatch(name) or not value.isprintable():
                raise Invalid(f"The variable {name!r} cannot go into a service: it is not one line of text.")
        for word in (*self.command, str(self.log)):
            if not word.isprintable():
                raise Invalid(f"{word!r} cannot go into a service: it is not one line of text.")


def systemd_unit(launch: Launch) -> bytes:
    program, *arguments = launch.command
    lines = (
        "[Unit]",
        "Description=WUPHF office",
        "StartLimitIntervalSec=0",
        "",
        "[Service]",
        # After a colon, systemd leaves each $ alone.
        f"ExecStart={' '.join(map(_quoted, (f':{program}', *arguments)))}",
        *(f"Environment={_quoted(f'{name}={value}')}" for name, value in launch.environment.items()),
        f"StandardOutput=append:{str(launch.log).replace('%', '%%')}",
        "Restart=always",
        f"RestartSec={_RESTART_SECONDS}",
        # The supervisor stops the services first, and then the servers.
        "KillMode=mixed",
        f"TimeoutStopSec={_STOP_SECONDS}",
        # It also starts again a process that the kernel has killed for memory.
        "OOMPolicy=continue",
        "",
        "[Install]",
        "WantedBy=default.target",
    )
    return "".join(f"{line}\n" for line in lines).encode()


def launchd_plist(label: str, launch: Launch) -> bytes:
    return plistlib.dumps(
        {
            "Label": label,
            "ProgramArguments": list(launch.command),
            "EnvironmentVariables": dict(launch.environment),
            "StandardOutPath": str(launch.log),
            "StandardErrorPath": str(launch.log),
            "RunAtLoad": True,
            "KeepAlive": True,
            "ThrottleInterval": _RESTART_SECONDS,
            "ExitTimeOut": _STOP_SECONDS,
            # By default launchd throttles a job's processor and disk.
            "ProcessType": "Interactive",
        }
    )


def _quoted(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'
