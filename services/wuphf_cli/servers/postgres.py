"""A private PostgreSQL server with pgvector."""

import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

from wuphf_cli.credentials import PASSWORD_FILE, server_password
from wuphf_cli.fetching.conda import CondaProgram
from wuphf_cli.ports import LOOPBACK, free_port
from wuphf_cli.servers.server import Server, ServerKind, bare_environment
from wuphf_cli.servers.unprivileged import server_account
from wuphf_cli.supervision.child import Program
from wuphf_domain.errors import Unavailable

_PACKAGES = CondaProgram("PostgreSQL", "postgresql-18", ("postgresql 18.*", "pgvector 0.8.*"))


def configure(prefix: Path, folder: Path) -> Server:
    port, password, account = free_port(), server_password(folder), server_account()
    account.hand_over(folder)
    data = folder / "data"

    def prepare() -> None:
        if not data.exists():
            _create_cluster(prefix / "bin", data)
        _remove_stale_lock(data / "postmaster.pid")

    program = Program(
        "postgres",
        [
            *account.launcher,
            prefix / "bin" / "postgres",
            *("-D", data),
            f"--listen_addresses={LOOPBACK}",
            f"--port={port}",
            "--unix_socket_directories=",
            # A recycled segment would keep the bytes of what was purged.
            "--wal_recycle=off",
        ],
        bare_environment(),
        cwd=folder,
        # SIGTERM would wait for every client to leave.
        stop_signal=signal.SIGINT,
        prepare=prepare,
    )
    return Server(program, f"postgresql://wuphf:{password}@{LOOPBACK}:{port}/wuphf", port)


def _create_cluster(binaries: Path, data: Path) -> None:
    draft = data.with_name("data.draft")
    shutil.rmtree(draft, ignore_errors=True)
    _run(
        binaries / "initdb",
        *("--pgdata", draft, "--username", "wuphf", "--pwfile", data.with_name(PASSWORD_FILE)),
        *("--auth", "scram-sha-256", "--encoding", "UTF8"),
        # PostgreSQL's own locale, which is the same on every system.
        *("--locale", "C", "--locale-provider", "builtin", "--builtin-locale", "C.UTF-8"),
    )
    _run(binaries / "postgres", "--single", "-D", draft, "postgres", sql="CREATE DATABASE wuphf")
    draft.rename(data)


def _run(*command: str | Path, sql: str = "") -> None:
    result = subprocess.run(
        [*server_account().launcher, *command],
        input=sql,
        env=bare_environment(),
        cwd="/",
        capture_output=True,
        text=True,
        # Ctrl-C is for the supervisor, which stops once this is done.
        start_new_session=True,
    )
    if result.returncode != 0:
        reason = result.stderr.strip().partition("\n")[0] or f"exit status {result.returncode}"
        raise Unavailable(f"PostgreSQL could not create its database ({reason}).")


def _remove_stale_lock(lock: Path) -> None:
    """PostgreSQL takes any process with the recorded pid for itself, even a zombie or a stranger."""
    with suppress(FileNotFoundError, ValueError, psutil.Error):
        holder = psutil.Process(int(lock.read_bytes().partition(b"\n")[0]))
        if holder.status() != psutil.STATUS_ZOMBIE and Path(holder.cwd()).samefile(lock.parent):
            return
    lock.unlink(missing_ok=True)


POSTGRES = ServerKind("postgres", _PACKAGES.fetch, configure)
