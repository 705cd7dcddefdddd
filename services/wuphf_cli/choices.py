"""What the owner chooses about an office when starting it."""

from dataclasses import dataclass
from enum import StrEnum

from wuphf_domain.office.packs import opening

DEFAULT_WEB_PORT = 7891


class Provider(StrEnum):
    CLAUDE_CODE = "claude-code"
    OLLAMA = "ollama"
    NONE = "none"


@dataclass(frozen=True)
class Choices:
    web_port: int
    pack: str
    provider: Provider
    collab: bool

    def __post_init__(self) -> None:
        # An unknown pack is refused here, before anything is fetched or started.
        opening(self.pack)

    def as_settings(self) -> dict[str, str]:
        return {
            "web_port": str(self.web_port),
            "pack": self.pack,
            "provider": self.provider.value,
            "collab": str(self.collab).lower(),
        }
