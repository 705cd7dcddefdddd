"""`wuphf rebuild`"""

import time

from rich.console import Console
from rich.progress import Progress

from wuphf_cli.home import Home, HomeOption
from wuphf_cli.patience import persistently, still_behind
from wuphf_domain.operations import PROJECTION_PARTS, REBUILD

_STALLED = "The rebuild has stalled, and goes on once this is mended: "
_LOOK_SECONDS = 0.1
_LOOKS_PER_CHECK = 20


def rebuild(home: HomeOption = None) -> None:
    """Fill new projections from git and the stream. The old ones answer until the new are complete."""
    console = Console(stderr=True)
    bar = Progress(console=console, transient=True, disable=not console.is_terminal)
    with Home.at(home).client() as client, bar:
        client.status()
        started, shown = time.monotonic(), bar.add_task("Rebuilding", total=None)
        persistently(client.rebuild)
        looks = 0
        while (progress := persistently(client.rebuild_progress)).running:
            bar.update(shown, completed=progress.done, total=progress.total or None)
            if (looks := looks + 1) % _LOOKS_PER_CHECK == 0:
                still_behind(client, [REBUILD], _STALLED)
            time.sleep(_LOOK_SECONDS)
        bar.update(shown, description="Matching vectors")
        # In a busy office the parts are seldom all level at once; it is enough that each has been.
        behind = set(PROJECTION_PARTS)
        while behind := still_behind(client, behind, _STALLED):
            time.sleep(_LOOK_SECONDS)
    print(f"Rebuilt the projections in {time.monotonic() - started:.1f} s.")
