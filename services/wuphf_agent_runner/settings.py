from pathlib import Path

from pydantic import PositiveInt

from wuphf_bus.settings import KeyedSettings, WikiPlace
from wuphf_config.document import ConfigFile


class RunnerSettings(KeyedSettings, WikiPlace):
    postgres_url: str
    web_url: str
    # Questions of the extractor, the synthesizer and the linter. They take no agent's place.
    max_concurrent_jobs: PositiveInt = 2
    worktree_path: Path | None = None

    @property
    def worktrees(self) -> Path:
        return (self.worktree_path or self.home / "task-worktrees").resolve()

    @property
    def private(self) -> list[Path]:
        """What no agent's command may see."""
        return [path.resolve() for path in (ConfigFile(self.home).path, self.wiki, self.worktrees, self.home)]
