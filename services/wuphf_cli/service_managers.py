"""An office as a service of its user, under systemd or launchd. Neither needs root."""

import os
import re
import shutil
import subprocess
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path

from wuphf_bus.settings import MAIN_HOME
from wuphf_cli.home import Home
from wuphf_cli.supervision.supervisor import SUPERVISOR_PATIENCE
from wuphf_cli.units import Launch, launchd_plist, systemd_unit
from wuphf_config.files import write_private
from wuphf_domain.errors import Unavailable
from wuphf_domain.ids import derive_id
from wuphf_domain.text import one_line

RUNNING = "running"


class Manager(ABC):
    def __init__(self, name: str, file: Path) -> None:
        self.name = name
        self.file = file

    def install(self, launch: Launch) -> None:
        """After a failure the file is as it was."""
        before = self.file.read_text("utf-8") if self.file.exists() else None
        write_private(self.file, self._described(launch).decode())
        try:
            self._start()
        except Unavailable:
            if before is not None:
                write_private(self.file, before)
            else:
                with suppress(Unavailable):
                    self._stop()
                self.file.unlink()
            raise

    def uninstall(self) -> None:
        self._stop()
        self.file.unlink()

    @abstractmethod
    def state(self) -> str: ...

    @abstractmethod
    def lifetime(self) -> str: ...

    @abstractmethod
    def _described(self, launch: Launch) -> bytes: ...

    @abstractmethod
    def _start(self) -> None: ...

    @abstractmethod
    def _stop(self) -> None: ...


class Systemd(Manager):
    def __init__(self, name: str) -> None:
        folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "systemd", "user")
        super().__init__(f"{name}.service", folder / f"{name}.service")

    def uninstall(self) -> None:
        super().uninstall()
        self._systemctl("daemon-reload")

    def state(self) -> str:
        return self._systemctl("show", "--property=SubState", "--value", self.name).strip()

    def lifetime(self) -> str:
        return "It runs while you are logged in. After `loginctl enable-linger`, it runs from boot."

    def _described(self, launch: Launch) -> bytes:
        return systemd_unit(launch)

    def _start(self) -> None:
        self._systemctl("daemon-reload")
        self._systemctl("enable", self.name)
        self._systemctl("restart", self.name)

    def _stop(self) -> None:
        self._systemctl("disable", "--now", self.name)

    def _systemctl(self, *arguments: str) -> str:
        return _output_of("systemctl", "--user", *arguments)


class Launchd(Manager):
    def __init__(self, name: str) -> None:
        super().__init__(f"local.{name}", Path.home() / "Library" / "LaunchAgents" / f"local.{name}.plist")
        self._domain = f"gui/{os.getuid()}"
        self._target = f"{self._domain}/{self.name}"

    def state(self) -> str:
        found = re.search(r"^\s*state = (.+)$", self._report() or "", re.MULTILINE)
        return found[1] if found else "not loaded"

    def lifetime(self) -> str:
        return "It runs while you are logged in."

    def _described(self, launch: Launch) -> bytes:
        return launchd_plist(self.name, launch)

    def _start(self) -> None:
        self._stop()
        _output_of("launchctl", "enable", self._target)
        _output_of("launchctl", "bootstrap", self._domain, str(self.file))

    def _stop(self) -> None:
        if self._report() is None:
            return
        # It may return, even with an error, while the office is still stopping.
        with suppress(Unavailable):
            _output_of("launchctl", "bootout", self._target)
        deadline = time.monotonic() + SUPERVISOR_PATIENCE
        while self._report() is not None:
            if time.monotonic() > deadline:
                raise Unavailable(f"launchd has not stopped {self._target}.")
            time.sleep(0.2)

    def _report(self) -> str | None:
        with suppress(Unavailable):
            return _output_of("launchctl", "print", self._target)
        return None


def manager_of(home: Home) -> Manager:
    """Each home has a service of its own."""
    is_default = home == Home.at(MAIN_HOME)
    name = "wuphf" if is_default else f"wuphf-{derive_id(os.fsencode(home.path).hex())[:8]}"
    if shutil.which("launchctl"):
        return Launchd(name)
    if shutil.which("systemctl"):
        return Systemd(name)
    raise Unavailable(
        "This system has neither systemd nor launchd. Have its own supervisor run `wuphf up --no-open`."
    )


def _output_of(*command: str) -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise Unavailable(f"`{' '.join(command)}` failed: {one_line(done.stderr or done.stdout, 400)}")
    return done.stdout
