"""The folder that holds one office."""

import os
import signal
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Self

import typer
from filelock import FileLock, Timeout

from wuphf_bus.settings import SETTINGS_FOLDER, Settings, home_in_variables
from wuphf_cli.supervision.processes import Family, Ledger, ProcessId, end_all
from wuphf_cli.supervision.supervisor import SUPERVISOR_PATIENCE
from wuphf_cli.workspaces.registry import read_registry
from wuphf_config.files import make_private_folder, write_private
from wuphf_domain.errors import Conflict, Unavailable

if TYPE_CHECKING:
    from wuphf_client import OfficeClient

# The two kinds of supervisor.
_SHARED, _OWNERS = "shared", "owner's"

HomeOption = Annotated[
    Path | None,
    typer.Option(
        "--home", envvar="WUPHF_HOME", show_default="the current workspace's", help="The office's folder."
    ),
]


class AlreadyRunning(Conflict):
    pass


class Address(Settings):
    """Where the office is reached. Unknown until its first start."""

    web_url: str | None = None
    web_port: int | None = None
    announce_url: str | None = None
    published_nats: str | None = None


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def at(cls, path: Path | None) -> Self:
        named = path or home_in_variables() or read_registry().named(None).home
        return cls(Path(named).expanduser().resolve())

    @property
    def token_file(self) -> Path:
        return self.path / "token"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    @property
    def servers(self) -> Path:
        return self.path / "servers"

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.path / "run" / "processes.json")

    @property
    def use_file(self) -> Path:
        """Touched by the broker at each request, so that a shared office can tell when it is unused."""
        return self.path / "run" / "used"

    @property
    def failure_file(self) -> Path:
        """Why a shared office could not start. It has no terminal to say so."""
        return self.path / "run" / "failure"

    def setting_file(self, name: str) -> Path:
        return self.path / SETTINGS_FOLDER / f"wuphf_{name}"

    def write_settings(self, settings: Mapping[str, str]) -> None:
        for name, value in settings.items():
            write_private(self.setting_file(name), value)

    @contextmanager
    def supervised(self, *, shared: bool = False) -> Iterator[None]:
        """Be this home's only supervisor. A shared one gives way to one that is not.

        The system releases the lock however the process ends.
        """
        make_private_folder(self._lock_file.parent)
        with ExitStack() as held:
            with self._gate():
                if not shared:
                    self.stop_shared()
                try:
                    held.enter_context(FileLock(self._lock_file, blocking=False))
                except Timeout:
                    raise AlreadyRunning(
                        f"An office is already running in {self.path}: "
                        "open it with `wuphf link`, or choose another --home."
                    ) from None
                if own := ProcessId.of(os.getpid()):
                    self._supervisors.write({_SHARED if shared else _OWNERS: Family(own)})
            yield

    def shared_supervisor(self) -> ProcessId | None:
        family = self._supervisors.read().get(_SHARED)
        return family.head if family and family.head.is_alive() else None

    def stop_shared(self) -> bool:
        """Returns once it has stopped, with whether one ran."""
        if supervisor := self.shared_supervisor():
            end_all({supervisor: signal.SIGTERM}, SUPERVISOR_PATIENCE)
        return supervisor is not None

    def stop(self) -> bool:
        """As `stop_shared`, whoever started it."""
        living = [family.head for family in self._supervisors.read().values() if family.head.is_alive()]
        end_all(dict.fromkeys(living, signal.SIGTERM), SUPERVISOR_PATIENCE)
        return bool(living)

    def is_run_elsewhere(self) -> bool:
        """As under Compose: the office has an address, though no supervisor has ever run here."""
        return Address.load(self.path).web_url is not None and not self.has_been_supervised()

    def has_been_supervised(self) -> bool:
        return self._lock_file.exists()

    def has_supervisor(self) -> bool:
        if not self._lock_file.exists():
            return False
        try:
            with self._gate(seconds=0.2), FileLock(self._lock_file, blocking=False):
                return False
        except Timeout:
            return True

    def processes(self) -> dict[str, int]:
        """The pid of each supervised service and server that is alive."""
        return self.ledger.living()

    def client(self) -> "OfficeClient":
        from wuphf_client import OfficeClient

        token = self.owner_token()
        return OfficeClient(self.web_url(), token)

    def web_url(self) -> str:
        if (url := Address.load(self.path).web_url) is None:
            raise self._never_started()
        return url

    def owner_token(self) -> str:
        try:
            return self.token_file.read_text(encoding="utf-8").strip()
        except (FileNotFoundError, NotADirectoryError):
            raise self._never_started() from None

    def sign_in_link(self) -> str:
        token, address = self.owner_token(), Address.load(self.path)
        if address.web_port is None:
            raise self._never_started()
        page = address.announce_url or f"http://localhost:{address.web_port}"
        # A fragment is never sent to a server, so the token stays out of logs and Referer headers.
        return f"{page}/#token={token}"

    @property
    def _lock_file(self) -> Path:
        return self.path / "run" / "supervisor.lock"

    @property
    def _supervisors(self) -> Ledger:
        return Ledger(self.path / "run" / "supervisor.json")

    def _gate(self, seconds: float = -1) -> FileLock:
        """Held to take or to try the supervisor's lock, so that no one slips in while it changes hands."""
        return FileLock(self.path / "run" / "gate.lock", timeout=seconds)

    def _never_started(self) -> Unavailable:
        return Unavailable(f"No office has been started in {self.path}: run `wuphf up` first.")
