"""`wuphf rebuild`"""

import time

from wuphf_cli.home import Home, HomeOption
from wuphf_cli.patience import persistently, still_behind
from wuphf_domain.operations import PROJECTION_PARTS

_STALLED = "The rebuild has stalled, and goes on once this is mended: "


def rebuild(home: HomeOption = None) -> None:
    """Drop the projections in Postgres and OpenSearch, and fill them again from git and the stream."""
    with Home.at(home).client() as client:
        client.status()
        started = time.monotonic()
        persistently(client.rebuild)
        # In a busy office the parts are seldom all level at once; it is enough that each has been.
        behind = set(PROJECTION_PARTS)
        while behind := still_behind(client, behind, _STALLED):
            time.sleep(0.1)
    print(f"Rebuilt the projections in {time.monotonic() - started:.1f} s.")
