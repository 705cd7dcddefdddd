"""Having an office in a home: the one that runs there, or else a shared one."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from wuphf_cli.choices import Provider
from wuphf_cli.home import Home
from wuphf_cli.supervision.logs import Log
from wuphf_cli.supervision.processes import ProcessId, end_all
from wuphf_cli.supervision.supervisor import SUPERVISOR_PATIENCE
from wuphf_client import OfficeClient
from wuphf_domain.errors import OfficeError, Unavailable

# The shell ends at once, so the office is no descendant of a client, which may end all of those as it leaves.
_DETACHED = ("/bin/sh", "-c", '"$@" >&2 & echo $!', "sh")
_PAUSE_SECONDS = 0.2


class Starter:
    def __init__(self, home: Home, provider: Provider | None = None) -> None:
        self._home = home
        self._provider = provider
        self._log = Log(home.logs / "shared-office.log")
        self._has_tried = False
        self._process: ProcessId | None = None

    def url(self) -> str:
        """Where the broker was started. Until it has been, this sees to that and raises `Unavailable`."""
        home = self._home
        try:
            if home.is_run_elsewhere():
                return home.web_url()
            if not home.has_supervisor():
                self._start()
            elif "broker" in home.processes():
                # Before that, the address is the last office's, and its port may now be anyone's.
                return home.web_url()
        except OSError as error:
            raise OfficeError(f"The office cannot start in {home.path}: {error.strerror}.") from None
        raise self.still_starting()

    def still_starting(self) -> Unavailable:
        return Unavailable(
            "The office is starting, which takes minutes the first time, when it fetches its servers. "
            f"Its logs are in {self._home.logs}."
        )

    def stop(self) -> None:
        """End the office that this started, if it runs."""
        if self._process:
            end_all({self._process: signal.SIGTERM}, SUPERVISOR_PATIENCE)

    def _start(self) -> None:
        if self._process and self._process.is_alive():
            return
        if self._has_tried:
            self._has_tried = False
            with suppress(FileNotFoundError):
                raise OfficeError(f"The office could not start. {self._home.failure_file.read_text('utf-8')}")
        self._home.failure_file.unlink(missing_ok=True)
        settings = {"WUPHF_HOME": str(self._home.path)}
        if self._provider:
            settings["WUPHF_LLM_PROVIDER"] = self._provider.value
        self._log.trim()
        with self._log.open() as log:
            pid = subprocess.check_output(
                [*_DETACHED, sys.executable, "-P", "-u", "-m", "wuphf_cli.shared"],
                env=os.environ | settings,
                cwd="/",
                stdin=subprocess.DEVNULL,
                stderr=log,
                start_new_session=True,
            )
        self._process, self._has_tried = ProcessId.of(int(pid)), True


@contextmanager
def office_in(home: Home, provider: Provider | None = None) -> Iterator[OfficeClient]:
    """An office that answers for the length of a block, and is stopped after it if it was started for it."""
    starter = Starter(home, provider)
    try:
        while not _answers(starter, home):
            time.sleep(_PAUSE_SECONDS)
        with home.client() as client:
            yield client
    finally:
        starter.stop()


def _answers(starter: Starter, home: Home) -> bool:
    try:
        starter.url()
        with home.client() as client:
            client.status()
    except Unavailable:
        return False
    return True
