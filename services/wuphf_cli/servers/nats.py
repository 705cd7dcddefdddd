"""A private NATS server with JetStream."""

import json
import re
import shutil
import socket
import subprocess
from functools import partial
from pathlib import Path

from wuphf_cli.credentials import server_password
from wuphf_cli.fetching import FetchFailed, debian
from wuphf_cli.fetching.cache import cache_folder, fetch_once
from wuphf_cli.fetching.conda import CondaProgram, NotInChannel
from wuphf_cli.ports import LOOPBACK, free_port
from wuphf_cli.servers.server import Server, ServerKind, bare_environment
from wuphf_cli.supervision.child import Program
from wuphf_config.files import write_private

OLDEST = (2, 9, 10)
FIRST_WITH_SYNC_INTERVAL = (2, 10)

_FROM_CONDA = CondaProgram("NATS", "nats-2", ("nats-server >=2.10,<3",))


def fetch() -> Path:
    if (on_path := shutil.which("nats-server")) and version_of(Path(on_path)) >= OLDEST:
        return Path(on_path).absolute()
    unpacked = cache_folder() / "nats-debian"
    if not unpacked.exists():
        try:
            return _FROM_CONDA.fetch() / "bin" / "nats-server"
        except NotInChannel:
            if not debian.has_apt():
                raise FetchFailed(
                    "The conda channel has no NATS for this system: put nats-server on PATH "
                    "(on macOS, `brew install nats-server`)."
                ) from None
        fetch_once(unpacked, lambda draft: debian.unpack_package("nats-server", draft))
    return unpacked / "usr" / "sbin" / "nats-server"


def version_of(binary: Path) -> tuple[int, ...]:
    banner = subprocess.run([binary, "--version"], capture_output=True, text=True).stdout
    found = re.search(r"(\d+)\.(\d+)\.(\d+)", banner)
    return tuple(map(int, found.groups())) if found else ()


def configuration(*, listen: str, password: str, store: Path, sync_always: bool) -> str:
    # By default the server reserves from what is free as it starts, and on a full disk opens no stream.
    jetstream = {"store_dir": str(store), "max_file_store": 2**50}
    if sync_always:
        # By default an event is acknowledged before it is on disk, and a power cut loses it.
        jetstream["sync_interval"] = "always"
    settings = {
        "listen": listen,
        "authorization": {"user": "wuphf", "password": password},
        "jetstream": jetstream,
    }
    return json.dumps(settings, indent=2, ensure_ascii=False)


def _stores_answer(port: int, password: str) -> bool:
    """Once its disk has been full, a server greets its clients and stores nothing, until it is restarted."""
    login = json.dumps({"user": "wuphf", "pass": password, "verbose": False})
    question = f"CONNECT {login}\r\nSUB answer 1\r\nPUB $JS.API.STREAM.LIST answer 0\r\n\r\n"
    try:
        with socket.create_connection((LOOPBACK, port), timeout=1) as server, server.makefile("rb") as lines:
            server.sendall(question.encode())
            return b'"error":' not in next((line for line in lines if line.startswith(b"{")), b'"error":')
    except ConnectionRefusedError:
        # It is still reading its streams.
        return True
    except OSError:
        return False


def configure(binary: Path, folder: Path) -> Server:
    port, password = free_port(), server_password(folder)
    file = folder / "nats.conf"
    write_private(
        file,
        configuration(
            listen=f"{LOOPBACK}:{port}",
            password=password,
            store=folder,
            sync_always=version_of(binary) >= FIRST_WITH_SYNC_INTERVAL,
        ),
    )
    program = Program(
        "nats",
        [binary, "--config", file],
        bare_environment(),
        answers=partial(_stores_answer, port, password),
    )
    return Server(program, f"nats://wuphf:{password}@{LOOPBACK}:{port}", port)


NATS = ServerKind("nats", fetch, configure)
