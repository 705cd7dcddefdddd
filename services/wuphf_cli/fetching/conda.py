"""Programs from conda-forge, installed without conda."""

import asyncio
import os
from dataclasses import dataclass
from pathlib import Path

from wuphf_cli.fetching import FetchFailed
from wuphf_cli.fetching.cache import cache_folder, fetch_once


class NotInChannel(FetchFailed):
    """The channel answers, but has no such package for this system."""


@dataclass(frozen=True)
class CondaProgram:
    title: str
    # Names the folder in the cache, so it must change whenever the specs do.
    key: str
    specs: tuple[str, ...]

    @property
    def prefix(self) -> Path:
        return cache_folder() / self.key

    def fetch(self) -> Path:
        """The prefix that holds the program."""
        return fetch_once(self.prefix, lambda draft: asyncio.run(self._install(draft)))

    async def _install(self, draft: Path) -> None:
        # Imported here, because only the first start needs them.
        from rattler import Gateway, VirtualPackage, exceptions, install, solve

        from wuphf_cli.fetching.progress import download_bar

        channel = os.environ.get("WUPHF_CONDA_CHANNEL") or "conda-forge"
        try:
            records = await solve(
                [channel],
                self.specs,
                gateway=Gateway(cache_dir=cache_folder() / "downloads" / "index"),
                virtual_packages=VirtualPackage.detect(),
            )
            with download_bar(self.title, sum(record.size or 0 for record in records)) as reporter:
                await install(
                    records,
                    target_prefix=draft,
                    alternative_target_prefix=self.prefix,
                    cache_dir=cache_folder() / "downloads" / "packages",
                    show_progress=False,
                    reporter=reporter,
                )
        except exceptions.SolverError as error:
            raise NotInChannel(
                f"The conda channel has no {self.title} for this system: "
                "set WUPHF_CONDA_CHANNEL to one that has."
            ) from error
        except (
            exceptions.GatewayError,
            exceptions.FetchRepoDataError,
            exceptions.InstallerError,
            exceptions.InvalidChannelError,
            exceptions.IoError,
        ) as error:
            raise FetchFailed(
                f"Could not download {self.title} ({_first_line(error)}): "
                "check the network and the free disk space, or set WUPHF_CONDA_CHANNEL to a mirror."
            ) from error


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")
