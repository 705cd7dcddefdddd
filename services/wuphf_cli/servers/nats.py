"""A private NATS server with JetStream."""

import json
import re
import shutil
import subprocess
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
    jetstream = {"store_dir": str(store)}
    if sync_always:
        # By default an event is acknowledged before it is on disk, and a power cut loses it.
        jetstream["sync_interval"] = "always"
    settings = {
        "listen": listen,
        "authorization": {"user": "wuphf", "password": password},
        "jetstream": jetstream,
    }
    return json.dumps(settings, indent=2, ensure_ascii=False)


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
    program = Program("nats", [binary, "--config", file], bare_environment())
    return Server(program, f"nats://wuphf:{password}@{LOOPBACK}:{port}", port)


NATS = ServerKind("nats", fetch, configure)
