"""A Debian package unpacked into a folder: nothing is installed, so it needs no root."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from wuphf_cli.fetching import FetchFailed


def has_apt() -> bool:
    return bool(shutil.which("apt-get") and shutil.which("dpkg-deb"))


def unpack_package(name: str, into: Path) -> None:
    print(f"Fetching {name} from the system's package sources, once.", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        # The system's own lists may be missing or stale, and only root can update them.
        lists = Path(scratch, "lists")
        (lists / "partial").mkdir(parents=True)
        apt = ["apt-get", "-qq", "-o", f"Dir::State::Lists={lists}", "-o", f"Dir::Cache={scratch}"]
        # One broken source fails the update, though another may well have the package.
        subprocess.run([*apt, "update"], capture_output=True, check=False)
        try:
            subprocess.run([*apt, "download", name], cwd=scratch, capture_output=True, check=True)
            [package] = Path(scratch).glob("*.deb")
            subprocess.run(["dpkg-deb", "--extract", package, into], capture_output=True, check=True)
        except subprocess.CalledProcessError as error:
            raise FetchFailed(
                f"Could not download {name} with apt-get: check the network, or put {name} on PATH."
            ) from error
