"""The folder that holds one office."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Self

import typer
from filelock import FileLock, Timeout

from wuphf_bus.settings import SETTINGS_FOLDER, Settings, default_home
from wuphf_cli.files import make_private_folder, write_private
from wuphf_cli.supervision.processes import Ledger
from wuphf_domain.errors import Conflict, Unavailable

if TYPE_CHECKING:
    from wuphf_client import OfficeClient

HomeOption = Annotated[
    Path | None,
    typer.Option("--home", envvar="WUPHF_HOME", show_default="~/.wuphf", help="The office's folder."),
]


class Address(Settings):
    """Where the office is reached. Unknown until its first start."""

    web_url: str | None = None
    web_port: int | None = None
    announce_url: str | None = None


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def at(cls, path: Path | None) -> Self:
        return cls((path or default_home()).expanduser().resolve())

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

    def setting_file(self, name: str) -> Path:
        return self.path / SETTINGS_FOLDER / f"wuphf_{name}"

    def write_settings(self, settings: Mapping[str, str]) -> None:
        for name, value in settings.items():
            write_private(self.setting_file(name), value)

    @contextmanager
    def supervised(self) -> Iterator[None]:
        """Be this home's only supervisor. The system releases the lock however the process ends."""
        make_private_folder(self._lock_file.parent)
        try:
            # The short wait outlasts a look by `has_supervisor`.
            held = FileLock(self._lock_file).acquire(timeout=0.2)
        except Timeout:
            raise Conflict(
                f"An office is already running in {self.path}: "
                "open it with `wuphf link`, or choose another --home."
            ) from None
        with held:
            yield

    def has_supervisor(self) -> bool:
        if not self._lock_file.exists():
            return False
        try:
            with FileLock(self._lock_file, blocking=False):
                return False
        except Timeout:
            return True

    def processes(self) -> dict[str, int]:
        """The pid of each supervised service and server that is alive."""
        return self.ledger.living()

    def client(self) -> "OfficeClient":
        from wuphf_client import OfficeClient

        token = self._token()
        if (url := Address.load(self.path).web_url) is None:
            raise self._never_started()
        return OfficeClient(url, token)

    def sign_in_link(self) -> str:
        token, address = self._token(), Address.load(self.path)
        if address.web_port is None:
            raise self._never_started()
        page = address.announce_url or f"http://localhost:{address.web_port}"
        # A fragment is never sent to a server, so the token stays out of logs and Referer headers.
        return f"{page}/#token={token}"

    @property
    def _lock_file(self) -> Path:
        return self.path / "run" / "supervisor.lock"

    def _token(self) -> str:
        try:
            return self.token_file.read_text(encoding="utf-8").strip()
        except (FileNotFoundError, NotADirectoryError):
            raise self._never_started() from None

    def _never_started(self) -> Unavailable:
        return Unavailable(f"No office has been started in {self.path}: run `wuphf up` first.")
