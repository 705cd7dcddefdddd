"""How a process finds its office.

A setting comes from `WUPHF_<NAME>` in the environment, else from the file `run/settings/wuphf_<name>` in
the home. The supervisor writes those files, and under compose a one-shot service does.
"""

import os
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    FilePath,
    NonNegativeFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from wuphf_domain.errors import Invalid

SETTINGS_FOLDER = Path("run", "settings")
MAIN_HOME = Path("~/.wuphf")


def home_in_variables() -> Path | None:
    if named := os.environ.get("WUPHF_HOME"):
        return Path(named)
    # The original's, which stands for `~`.
    return Path(base, MAIN_HOME.name) if (base := os.environ.get("WUPHF_RUNTIME_HOME")) else None


def default_home() -> Path:
    return (home_in_variables() or MAIN_HOME).expanduser()


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WUPHF_", env_ignore_empty=True, extra="ignore")

    home: Path

    @classmethod
    def load(cls, home: Path | None = None) -> Self:
        home = home or default_home()
        folder = home / SETTINGS_FOLDER
        try:
            return cls(home=home, _secrets_dir=folder if folder.is_dir() else None)
        except ValidationError as error:
            problem = error.errors()[0]
            raise Invalid(f"The setting WUPHF_{str(problem['loc'][0]).upper()}: {problem['msg']}.") from None


class BusSettings(Settings):
    nats_url: str
    nats_replicas: Annotated[int, Field(ge=1, le=5)] = 1
    # Trusted in place of the system's authorities, for NATS and OpenSearch.
    ca_file: Annotated[FilePath | None, BeforeValidator(lambda given: given or None)] = None
    # Touched every few seconds for as long as the process is alive, whatever its servers do.
    heartbeat_file: Path | None = None
    # After SIGTERM, for the work in hand. What is then unfinished goes back to its queue.
    drain_seconds: NonNegativeFloat = 3
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "warning"

    def secrets(self) -> dict[str, str]:
        return {name: value.get_secret_value() for name, value in self if isinstance(value, SecretStr)}


class KeyedSettings(BusSettings):
    """For the services that read the settings which can change, and stored secrets."""

    secret_key: SecretStr
    # Differs for each start of the office.
    run: str = ""


class ProjectionSettings(BusSettings):
    """For the service that fills the projections and the one that reads both, which must agree."""

    postgres_url: str
    opensearch_url: str
    search_index: str = "wuphf"
    # A name on the Hugging Face Hub, a folder, or `none`.
    embedding_model: str = "Xenova/all-MiniLM-L6-v2"
    embedding_file: str = "onnx/model_quantized.onnx"
    # Where fetched models are kept; by default, the Hub's own cache.
    model_cache: Path | None = None


class BriefSettings(BusSettings):
    """For the service that writes briefs, and the one that says when one is due."""

    entity_brief_threshold: PositiveInt = 5


class WikiPlace(Settings):
    wiki_dir: Path | None = None

    @property
    def wiki(self) -> Path:
        return self.wiki_dir or self.home / "wiki"


class WikiSettings(BusSettings, WikiPlace):
    """For the two services that open the repository."""
