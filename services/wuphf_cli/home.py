"""The folder that holds one office."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Self

import typer

from wuphf_bus.settings import SETTINGS_FOLDER, Settings, default_home
from wuphf_cli.files import write_private
from wuphf_cli.supervision.processes import Ledger
from wuphf_domain.errors import Unavailable

if TYPE_CHECKING:
    from wuphf_client import OfficeClient

HomeOption = Annotated[
    Path | None,
    typer.Option("--home", envvar="WUPHF_HOME", show_default="~/.wuphf", help="The office's folder."),
]


class _Address(Settings):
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
    def wiki(self) -> Path:
        return self.path / "wiki"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    @property
    def servers(self) -> Path:
        return self.path / "servers"

    @property
    def lock_file(self) -> Path:
        return self.path / "run" / "supervisor.lock"

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.path / "run" / "processes.json")

    def setting_file(self, name: str) -> Path:
        return self.path / SETTINGS_FOLDER / f"wuphf_{name}"

    def write_settings(self, settings: Mapping[str, str]) -> None:
        for name, value in settings.items():
            write_private(self.setting_file(name), value)

    def processes(self) -> dict[str, int]:
        """The pid of each supervised service and server that is alive."""
        return self.ledger.living()

    def client(self) -> "OfficeClient":
        from wuphf_client import OfficeClient

        token = self._token()
        if (url := _Address.load(self.path).web_url) is None:
            raise self._never_started()
        return OfficeClient(url, token)

    def sign_in_link(self) -> str:
        token, address = self._token(), _Address.load(self.path)
        if address.web_port is None:
            raise self._never_started()
        page = address.announce_url or f"http://localhost:{address.web_port}"
        # A fragment is never sent to a server, so the token stays out of logs and Referer headers.
        return f"{page}/#token={token}"

    def _token(self) -> str:
        try:
            return self.token_file.read_text(encoding="utf-8").strip()
        except (FileNotFoundError, NotADirectoryError):
            raise self._never_started() from None

    def _never_started(self) -> Unavailable:
        return Unavailable(f"No office has been started in {self.path}: run `wuphf up` first.")
