"""The list of tools without an office. The broker's code defines them, so a process of its kind is asked."""

import subprocess
import sys
from collections.abc import Callable

from wuphf_domain.errors import OfficeError


def start_describing() -> Callable[[], bytes]:
    """Returns at once, with a function that waits for the list."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "wuphf_broker.mcp.descriptions"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
    )

    def described() -> bytes:
        tools, _ = process.communicate()
        if process.returncode:
            raise OfficeError("The tools cannot be listed: this server's stderr says why. Reinstall WUPHF.")
        return tools

    return described
