"""`wuphf rebuild`"""

import time

from wuphf_cli.home import Home, HomeOption
from wuphf_cli.patience import persistently
from wuphf_domain.errors import Unavailable
from wuphf_domain.operations import PROJECTION_PARTS

_PROJECTING = ("nats", "postgres", "opensearch", "projector", "wiki-writer")


def rebuild(home: HomeOption = None) -> None:
    """Drop the projections in Postgres and OpenSearch, and fill them again from git and the stream."""
    with Home.at(home).client() as client:
        client.status()
        started = time.monotonic()
        persistently(client.rebuild)

        def still_behind() -> set[str]:
            health = client.status()
            if reasons := [health.down[part] for part in _PROJECTING if part in health.down]:
                raise Unavailable(f"The rebuild has stalled, and goes on once this is mended: {reasons[0]}")
            return {part for part in PROJECTION_PARTS if health.lag.get(part) != 0}

        # In a busy office the parts are seldom all level at once; it is enough that each has been.
        behind = set(PROJECTION_PARTS)
        while behind := behind & persistently(still_behind):
            time.sleep(0.1)
    print(f"Rebuilt the projections in {time.monotonic() - started:.1f} s.")
