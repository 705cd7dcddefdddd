"""What an office's processes use. Linux only."""

import time
from collections import Counter
from contextlib import contextmanager, suppress

import psutil

from wuphf_cli.home import Home


def families(office):
    heads = {name: psutil.Process(pid) for name, pid in Home.at(office.home).processes().items()}
    found = {name: [head, *head.children(recursive=True)] for name, head in heads.items()}
    return found | {"supervisor": [psutil.Process(office.process.pid)]}


def _summed(office, measure):
    sums = Counter()
    for name, family in families(office).items():
        for process in family:
            with suppress(psutil.Error):
                sums[name] += measure(process)
    return sums


def megabytes(office):
    return _summed(office, lambda process: process.memory_full_info().pss / 1e6)


@contextmanager
def processor_use(office):
    """Afterwards, by process, the percentage of one core."""
    used, started = Counter(), time.monotonic()
    before = _summed(office, lambda process: sum(process.cpu_times()[:4]))
    yield used
    after, seconds = _summed(office, lambda process: sum(process.cpu_times()[:4])), time.monotonic() - started
    used.update({name: 100 * (after[name] - before[name]) / seconds for name in after})


def shares(amounts, decimals=0):
    return ", ".join(f"{name} {amount:.{decimals}f}" for name, amount in amounts.most_common())
