"""What the owner chooses about an office when starting it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from wuphf_bus.flags import flags_of, variables
from wuphf_bus.settings import SETTINGS_FOLDER
from wuphf_config.document import ConfigFile
from wuphf_config.original_home import is_left_by_original, read_saved
from wuphf_config.pack_files import find_pack, load_pack
from wuphf_domain.errors import Invalid
from wuphf_domain.office.config import Config, checked, values_in
from wuphf_domain.office.packs import NO_PACK

# The settings that have a flag.
FLAGS = (
    *("pack", "provider", "collab", "one_on_one", "opus_ceo", "unsafe"),
    *("memory_backend", "no_nex", "api_key"),
)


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
    # Those of `FLAGS` that were given. One is a secret.
    flags: Mapping[str, str] = field(default_factory=dict, repr=False)
    broker_port: int | None = None

    def check(self, home: Path) -> None:
        """Before anything is fetched or started."""
        config = checked(ConfigFile(home).values() | variables() | values_in(self.flags))
        if self.broker_port == self.web_port:
            raise Invalid("--broker-port and --web-port must differ.")
        # A pack is needed only once, and its file may have gone since.
        is_needed = "pack" in self.flags or not ((home / SETTINGS_FOLDER).exists() or _brings_team(home))
        if config.pack != NO_PACK and is_needed:
            load_pack(find_pack(config.pack, home)).opening(config.pack, config.team_lead_slug)

    def save(self, home: Path) -> None:
        """The one flag that outlasts its start: without it, the next would remember somewhere else."""
        if chosen := self.flags.get("memory_backend"):
            file = ConfigFile(home)
            if file.values().get("memory_backend") != chosen:
                file.change({"memory_backend": chosen})

    def as_settings(self) -> dict[str, str]:
        """An empty one takes the place of the last start's flag."""
        ports = {"web_port": str(self.web_port), "broker_port": str(self.broker_port or 0)}
        return {**ports, **dict.fromkeys(FLAGS, ""), **self.flags}


def _brings_team(home: Path) -> bool:
    with suppress(Invalid):
        return is_left_by_original(home) and (saved := read_saved(home)) is not None and saved.has_team
    return False


def last_config(home: Path) -> Config:
    """With the flags of the home's last start, and this terminal's variables."""
    return checked(ConfigFile(home).values() | flags_of(home))
