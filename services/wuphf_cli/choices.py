"""What the owner chooses about an office when starting it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

import typer

from wuphf_domain.office.packs import opening

DEFAULT_WEB_PORT = 7891


class Provider(StrEnum):
    CLAUDE_CODE = "claude-code"
    OLLAMA = "ollama"
    NONE = "none"


WebPortOption = Annotated[
    int, typer.Option(envvar="WUPHF_WEB_PORT", min=1, max=65535, metavar="PORT", help="The web page's port.")
]
PackOption = Annotated[str, typer.Option(envvar="WUPHF_PACK", help="The team that a new office starts with.")]
ProviderOption = Annotated[Provider, typer.Option(envvar="WUPHF_PROVIDER", help="What runs the agents.")]
CollabOption = Annotated[
    bool, typer.Option("--collab", envvar="WUPHF_COLLAB", help="Let every agent in a channel answer.")
]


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
