"""Naming, recording and ending processes, in a way that never mistakes a stranger's for ours."""

import json
import os
import signal
import time
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import psutil

from wuphf_config.files import make_private_folder, write_private

_NICER_BY = 7


@dataclass(frozen=True, order=True)
class ProcessId:
    """A pid alone may be given to another process; with its start time it names just one."""

    pid: int
    started: float

    @classmethod
    def of(cls, pid: int) -> Self | None:
        """The living process that has this pid. A zombie is not living."""
        try:
            process = psutil.Process(pid)
            if process.status() == psutil.STATUS_ZOMBIE:
                return None
            # Linux counts from boot, and its idea of when that was moves whenever the clock is set.
            origin = psutil.boot_time() if psutil.LINUX else 0
            return cls(pid, round(process.create_time() - origin, 2))
        except psutil.Error:
            return None

    def is_alive(self) -> bool:
        return ProcessId.of(self.pid) == self

    def send(self, signum: int) -> None:
        if self.is_alive():
            with suppress(ProcessLookupError, PermissionError):
                os.kill(self.pid, signum)


@dataclass(frozen=True)
class Family:
    """A supervised process, which leads a session, and what it was last seen to have started."""

    head: ProcessId
    offspring: frozenset[ProcessId] = frozenset()
    stop_signal: int = signal.SIGTERM


class ProcessTable:
    """One look at all the processes of this machine."""

    def __init__(self) -> None:
        self._children: dict[int, list[int]] = defaultdict(list)
        self._sessions: dict[int, list[int]] = defaultdict(list)
        for pid in psutil.pids():
            with suppress(psutil.Error, OSError):
                self._children[psutil.Process(pid).ppid()].append(pid)
                self._sessions[os.getsid(pid)].append(pid)

    def started_by(self, leader: int) -> frozenset[ProcessId]:
        """The rest of a leader's session, which holds orphans, and descendants that have left the session."""
        found: set[int] = set()
        waiting = [leader, *self._sessions[leader]]
        while waiting:
            if (pid := waiting.pop()) not in found:
                found.add(pid)
                waiting += self._children[pid]
        return frozenset(process for pid in found - {leader} if (process := ProcessId.of(pid)))


def lower_priority(leader: int) -> None:
    with suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, leader, os.getpriority(os.PRIO_PROCESS, leader) + _NICER_BY)
        # Linux may share the processor between sessions first, whatever their processes' priorities.
        Path(f"/proc/{leader}/autogroup").write_text(str(_NICER_BY))


def end_all(signals: Mapping[ProcessId, int], patience: float) -> None:
    """Ask each process to stop with its signal, and kill those that have not after `patience` seconds."""
    for process, signum in signals.items():
        process.send(signum)
    stubborn = _survivors(signals, patience)
    for process in stubborn:
        process.send(signal.SIGKILL)
    _survivors(stubborn, patience)


def _survivors(processes: Collection[ProcessId], seconds: float) -> list[ProcessId]:
    deadline = time.monotonic() + seconds
    while (living := [p for p in processes if p.is_alive()]) and time.monotonic() < deadline:
        time.sleep(0.02)
    return living


class Ledger:
    """The file that says which processes belong to an office. It outlives a supervisor that is killed."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def write(self, families: Mapping[str, Family]) -> None:
        entries = {
            name: {
                "processes": [(p.pid, p.started) for p in (family.head, *sorted(family.offspring))],
                "stop_signal": family.stop_signal,
            }
            for name, family in families.items()
        }
        make_private_folder(self._path.parent)
        write_private(self._path, json.dumps({"folder": self._folder(), "families": entries}))

    def read(self) -> dict[str, Family]:
        try:
            written = json.loads(self._path.read_bytes())
        except (FileNotFoundError, NotADirectoryError, ValueError):
            # Only a power cut leaves the file cut short, and no process survives that.
            return {}
        if written.get("folder") != self._folder():
            # A copy of a home names the processes of the original, which may well be running.
            return {}
        families = {}
        for name, entry in written["families"].items():
            head, *offspring = (ProcessId(*process) for process in entry["processes"])
            families[name] = Family(head, frozenset(offspring), entry["stop_signal"])
        return families

    def living(self) -> dict[str, int]:
        return {name: family.head.pid for name, family in self.read().items() if family.head.is_alive()}

    def _folder(self) -> int:
        """Stays the same when the home is moved, and not when it is copied."""
        return self._path.parent.stat().st_ino
