"""Keeps programs running until it is asked to stop, and then leaves no process behind."""

import itertools
import math
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Self

from wuphf_cli.supervision.child import Child, Program
from wuphf_cli.supervision.logs import Log
from wuphf_cli.supervision.processes import Family, Ledger, ProcessTable, end_all
from wuphf_domain.errors import Unavailable

TICK, IDLE_TICK = 0.05, 0.25
HOUSEKEEPING_EVERY = 5.0
FROZEN_AFTER = 60.0
SLOW_START = 30.0
STOP_PATIENCE = 20.0
# A supervisor stops its services, and then its servers.
SUPERVISOR_PATIENCE = 3 * STOP_PATIENCE


def end_leftovers(ledger: Ledger) -> int:
    """End the processes of a supervisor that was killed, and count them."""
    table = ProcessTable()
    signals = {}
    for family in ledger.read().values():
        offspring = family.offspring
        # Once the head is gone, its number may lead a stranger's session.
        if family.head.is_alive():
            signals[family.head] = family.stop_signal
            offspring |= table.started_by(family.head.pid)
        signals |= {process: signal.SIGTERM for process in offspring if process.is_alive()}
    end_all(signals, STOP_PATIENCE)
    return len(signals)


def _stop_order(child: Child) -> tuple[bool, int]:
    return not child.program.is_service, child.program.stop_order


class Supervisor:
    def __init__(
        self, ledger: Ledger, logs: Path, say: Callable[[str], None], frozen_after: float = FROZEN_AFTER
    ) -> None:
        self._frozen_after_looks = math.ceil(frozen_after / HOUSEKEEPING_EVERY)
        self._ledger = ledger
        self._logs = logs
        self._say = say
        self._children: dict[str, Child] = {}
        self._recorded: dict[str, Family] = {}
        self._troubled: set[str] = set()
        self._housekeeping_at = 0.0
        self._stopping = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_failure: object) -> None:
        # Services go first, so that they can finish their work against servers that still answer.
        for _, stage in itertools.groupby(sorted(self._children.values(), key=_stop_order), _stop_order):
            self._stop(list(stage))

    def ask_to_stop(self) -> None:
        """Safe to call from a signal handler."""
        self._stopping = True

    def start(self, *programs: Program) -> None:
        for program in programs:
            child = Child(program, Log(self._logs / f"{program.name}.log"), self._say)
            self._children[program.name] = child
            child.start()
            self._record()

    def wait_until_ready(self, name: str, is_ready: Callable[[], bool]) -> bool:
        """Supervise until the program `name` is ready. False if it was asked to stop first."""
        child = self._children[name]
        slow_at: float | None = time.monotonic() + SLOW_START
        while not self._stopping:
            if is_ready():
                return True
            self._tend()
            if child.in_trouble:
                raise Unavailable(f"The {name} process cannot start: see {child.log.path}.")
            self._tell_of_trouble()
            if slow_at and time.monotonic() >= slow_at:
                slow_at = None
                self._say(f"Still waiting for the {name} process: see {child.log.path}.")
            time.sleep(TICK)
        return False

    def run(self) -> None:
        """Supervise until asked to stop."""
        while not self._stopping:
            self._tend()
            self._tell_of_trouble()
            time.sleep(IDLE_TICK)

    def _tell_of_trouble(self) -> None:
        troubled = {name for name, child in self._children.items() if child.in_trouble}
        for name in troubled - self._troubled:
            self._say(f"The {name} process keeps stopping: see {self._children[name].log.path}.")
        self._troubled = troubled

    def _tend(self) -> None:
        for child in self._children.values():
            child.tend()
        if time.monotonic() >= self._housekeeping_at:
            self._housekeeping_at = time.monotonic() + HOUSEKEEPING_EVERY
            table = ProcessTable()
            for child in self._children.values():
                child.count_offspring(table)
                child.end_if_frozen(self._frozen_after_looks)
                with suppress(OSError):
                    child.log.trim()
        self._record()

    def _stop(self, children: list[Child]) -> None:
        table = ProcessTable()
        for child in children:
            child.count_offspring(table)
        end_all({c.family.head: c.family.stop_signal for c in children if c.family}, STOP_PATIENCE)
        for child in children:
            child.clear_up()
        self._record()

    def _record(self) -> None:
        families = {name: child.family for name, child in self._children.items() if child.family}
        if families != self._recorded:
            # A full disk must not end the supervision. The next tick tries again.
            with suppress(OSError):
                self._ledger.write(families)
                self._recorded = families
