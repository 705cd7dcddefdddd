"""What the owner chooses about an office when starting it."""

from dataclasses import dataclass
from enum import StrEnum

from wuphf_domain.office.packs import NO_PACK, opening

DEFAULT_WEB_PORT = 7891


class Provider(StrEnum):
    CLAUDE_CODE = "claude-code"
    OLLAMA = "ollama"
    NONE = "none"


@dataclass(frozen=True)
class Choices:
    web_port: int
    # With none, a new office has no members until it is started with one.
    pack: str | None
    provider: Provider
    collab: bool

    def __post_init__(self) -> None:
        # An unknown pack is refused here, before anything is fetched or started.
        if self.pack is not None:
            opening(self.pack)

    def as_settings(self) -> dict[str, str]:
        return {
            "web_port": str(self.web_port),
            "pack": self.pack or NO_PACK,
            "provider": self.provider.value,
            "collab": str(self.collab).lower(),
        }
