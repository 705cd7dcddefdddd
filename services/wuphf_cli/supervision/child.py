"""One supervised program: started, watched, and started again when it dies."""

import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from wuphf_bus.telemetry.logs import log_line
from wuphf_cli.supervision.logs import Log
from wuphf_cli.supervision.processes import Family, ProcessId, ProcessTable, end_all, lower_priority
from wuphf_cli.supervision.pulse import Pulse

FIRST_DELAY = 0.25
LONGEST_DELAY = 15.0
# A run that lasted this long was healthy, so its end is no sign of a lasting fault.
STEADY_AFTER = 30.0
# Deaths in a row that are worth telling the user about.
TROUBLE_AFTER = 3
# Long enough for git to remove its lock files.
ORPHANS_PATIENCE = 3.0


@dataclass(frozen=True)
class Program:
    name: str
    command: Sequence[str | Path]
    env: Mapping[str, str]
    cwd: Path | None = None
    stop_signal: int = signal.SIGTERM
    # A service is stopped before the servers, and its stdout is shown to the user, not logged.
    is_service: bool = False
    # Among the services, those with a lower number stop first, and so can finish what needs the others.
    stop_order: int = 0
    # When the processor is short, it gives way to those that acknowledge requests.
    gives_way: bool = False
    # A file that it touches every few seconds.
    heartbeat: Path | None = None
    # False if it runs and does not do its work.
    answers: Callable[[], bool] = lambda: True
    # Runs before every start.
    prepare: Callable[[], None] | None = None


def restart_delay(deaths_in_a_row: int) -> float:
    return min(LONGEST_DELAY, FIRST_DELAY * 2.0 ** min(deaths_in_a_row - 1, 16))


class Child:
    def __init__(self, program: Program, log: Log, say: Callable[[str], None]) -> None:
        self.program = program
        self.log = log
        self.family: Family | None = None
        self._say = say
        self._said: set[str] = set()
        self._process: subprocess.Popen[bytes] | None = None
        self._pulse: Pulse | None = None
        self._relay: threading.Thread | None = None
        self._started_at = 0.0
        self._restart_at = 0.0
        self._deaths_in_a_row = 0

    @property
    def in_trouble(self) -> bool:
        return self._deaths_in_a_row >= TROUBLE_AFTER

    def start(self) -> None:
        program = self.program
        if program.prepare:
            program.prepare()
        self._started_at = time.monotonic()
        with self.log.open() as log:
            # In its own session, Ctrl-C reaches only the supervisor, which stops everything in order.
            self._process = subprocess.Popen(
                program.command,
                env=program.env,
                cwd=program.cwd,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE if program.is_service else log,
                stderr=log,
                start_new_session=True,
            )
        if program.gives_way:
            lower_priority(self._process.pid)
        self._pulse = Pulse(self._process.pid, program.heartbeat, program.answers)
        if head := ProcessId.of(self._process.pid):
            self.family = Family(head, stop_signal=program.stop_signal)
        if self._process.stdout:
            self._relay = threading.Thread(target=self._show, args=[self._process.stdout], daemon=True)
            self._relay.start()

    def tend(self) -> None:
        """Notice a death, or restart once the delay after one has passed."""
        if self._process is None:
            if time.monotonic() >= self._restart_at:
                self._restart()
        elif (status := self._process.poll()) is not None:
            self.clear_up()
            self._plan_restart(f"exited with {status}" if status >= 0 else f"was ended by signal {-status}")

    def end_if_frozen(self, looks: int) -> None:
        if self._process and self._pulse and self._pulse.missed() >= looks:
            self._note("is frozen, and will be killed")
            self._process.kill()

    def count_offspring(self, table: ProcessTable) -> None:
        """Remember what it has started: once it dies, those that left its session can no longer be traced."""
        if self.family:
            known = {process for process in self.family.offspring if process.is_alive()}
            self.family = replace(self.family, offspring=table.started_by(self.family.head.pid) | known)

    def clear_up(self) -> None:
        """After its death, end what it left behind, which may hold its files or its port."""
        if self._process is None:
            return
        self._process.poll()
        orphans = ProcessTable().started_by(self._process.pid)
        if self.family:
            orphans |= self.family.offspring
        end_all(dict.fromkeys(orphans, signal.SIGTERM), ORPHANS_PATIENCE)
        if self._relay:
            # Its last words may say why it died.
            self._relay.join(timeout=1)
        self._process = self._relay = self.family = None

    def _restart(self) -> None:
        try:
            self.start()
        except OSError as error:
            self._plan_restart(f"could not start ({error})")

    def _plan_restart(self, what_happened: str) -> None:
        now = time.monotonic()
        self._deaths_in_a_row = 1 if now - self._started_at > STEADY_AFTER else self._deaths_in_a_row + 1
        self._restart_at = now + restart_delay(self._deaths_in_a_row)
        self._note(what_happened)

    def _note(self, what_happened: str) -> None:
        # A full disk may be the very cause.
        with suppress(OSError):
            self.log.note(log_line("supervisor", "warning", f"{self.program.name} {what_happened}"))

    def _show(self, notices: IO[bytes]) -> None:
        with notices:
            for line in notices:
                # A program that cannot start says the same at every attempt.
                if (notice := line.decode(errors="replace").rstrip()) and notice not in self._said:
                    self._said.add(notice)
                    self._say(notice)
