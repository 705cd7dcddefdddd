from pathlib import Path

from pydantic import PositiveFloat, PositiveInt, SecretStr

from wuphf_bus.settings import BriefSettings, KeyedSettings, ProjectionSettings
from wuphf_domain.errors import Invalid

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class BrokerSettings(ProjectionSettings, BriefSettings, KeyedSettings):
    web_host: str = "127.0.0.1"
    web_port: int = 7891
    # Serves the routes with no `/api` before them, on loopback. 0 is none.
    broker_port: int = 0
    # Separated by commas.
    allowed_hosts: str = ""
    # Where the page is opened. If set, the broker prints the sign-in link once it listens.
    announce_url: str | None = None
    # For all the model calls of one lookup.
    lookup_seconds: PositiveFloat = 120
    # For each caller, at each broker.
    requests_per_second: PositiveInt = 5_000
    requests_at_once: PositiveInt = 512
    # Messages that may wait to be acted on.
    chat_backlog: PositiveInt = 100_000
    # Opens /api/metrics and nothing else.
    metrics_token: SecretStr | None = None
    # Touched at each request.
    use_file: Path | None = None

    @property
    def hosts(self) -> frozenset[str]:
        return frozenset((*_LOOPBACK, *self.allowed_hosts.lower().replace(",", " ").split()))

    def owner_token(self) -> str:
        file = self.home / "token"
        try:
            token = file.read_text(encoding="utf-8-sig").strip()
        except OSError as error:
            raise Invalid(f"The owner's token cannot be read from {file}: {error.strerror}.") from None
        if not token:
            raise Invalid(f"{file} is empty. Delete it, and the next start makes a new token.")
        return token
