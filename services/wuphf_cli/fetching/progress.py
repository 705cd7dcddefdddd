"""One progress bar for all the packages of a program."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager

from rattler.install import InstallerReporter
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TaskID, TransferSpeedColumn


class _BytesReporter(InstallerReporter):
    def __init__(self, progress: Progress, task: TaskID) -> None:
        self._progress = progress
        self._task = task
        self._downloads = itertools.count()
        self._received: dict[int, int] = {}

    def on_download_start(self, cache_entry: int) -> int:
        return next(self._downloads)

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._progress.advance(self._task, progress - self._received.get(download_idx, 0))
        self._received[download_idx] = progress


@contextmanager
def download_bar(title: str, size: int) -> Iterator[InstallerReporter]:
    console = Console(stderr=True)
    if not console.is_terminal:
        console.print(f"Fetching {title} ({size / 1e6:.0f} MB), once.")
    columns = ("Fetching {task.description:<11}", BarColumn(), DownloadColumn(), TransferSpeedColumn())
    with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
        task = progress.add_task(title, total=size)
        # The callbacks that it inherits do nothing, which mypy takes for abstract.
        yield _BytesReporter(progress, task)  # type: ignore[abstract]
        # Packages that were downloaded before report no bytes.
        progress.update(task, completed=size)
