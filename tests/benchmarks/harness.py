"""What the benchmarks share: an office on its own private servers, as `wuphf up` gives a user."""

import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support.office import running_office
from tests.support.repositories import commit_by_hand


@contextmanager
def private_office(*flags, wiki=None, environment=None):
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        if wiki:
            commit_by_hand(home / "wiki", wiki)
        with running_office(home, None, *flags, environment=environment, private_nats=True) as office:
            yield office


def seconds_for(action, *arguments, **options):
    started = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - started


def spread(seconds):
    cuts = statistics.quantiles(seconds, n=20)
    return f"median {cuts[9] * 1000:.0f} ms, 95th percentile {cuts[18] * 1000:.0f} ms"
