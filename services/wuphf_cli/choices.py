"""What the owner chooses about an office when starting it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from wuphf_bus.live_config import flags_of, variables
from wuphf_bus.settings import SETTINGS_FOLDER
from wuphf_config.document import ConfigFile
from wuphf_config.pack_files import find_pack, load_pack
from wuphf_domain.office.config import Config, checked, values_in
from wuphf_domain.office.packs import NO_PACK

# The settings that have a flag.
FLAGS = ("pack", "provider", "collab", "one_on_one", "opus_ceo", "unsafe", "memory_backend")


class Provider(StrEnum):
    CLAUDE_CODE = "claude-code"
    CODEX = "codex"
    OPENCODE = "opencode"
    ANTHROPIC = "anthropic"
    OLLAMA = "ollama"
    OPENCLAW_HTTP = "openclaw-http"
    HERMES_AGENT = "hermes-agent"
    NONE = "none"


@dataclass(frozen=True)
class Choices:
    web_port: int
    # Those of `FLAGS` that were given.
    flags: Mapping[str, str] = field(default_factory=dict)

    def check(self, home: Path) -> None:
        """Before anything is fetched or started."""
        config = checked(ConfigFile(home).values() | variables() | values_in(self.flags))
        # A pack is needed only once, and its file may have gone since.
        if config.pack != NO_PACK and ("pack" in self.flags or not (home / SETTINGS_FOLDER).exists()):
            load_pack(find_pack(config.pack, home)).opening(config.pack, config.team_lead_slug)

    def as_settings(self) -> dict[str, str]:
        """An empty one takes the place of the last start's flag."""
        return {"web_port": str(self.web_port), **dict.fromkeys(FLAGS, ""), **self.flags}


def last_config(home: Path) -> Config:
    """With the flags of the home's last start, and this terminal's variables."""
    return checked(ConfigFile(home).values() | flags_of(home))
