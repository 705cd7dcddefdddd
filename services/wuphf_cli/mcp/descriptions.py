"""The list of tools without an office.

The broker's code defines them, so a process that loads it is asked. That takes as long as all the rest of
this server's start, and clients wait only seconds, so the answer is kept until the code changes.
"""

import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from wuphf_cli.fetching.cache import cache_folder
from wuphf_config.files import write_private
from wuphf_domain.errors import OfficeError
from wuphf_domain.ids import derive_id

_DEFINED_IN = {"wuphf_broker": "mcp/*.py", "wuphf_domain": "**/*.py"}


def start_describing() -> Callable[[], str]:
    """Returns at once, with a function that waits for the list, as JSON."""
    file, stamp = cache_folder() / "mcp-tools" / derive_id(sys.prefix), _stamp_of_code()
    with suppress(OSError, ValueError):
        kept_stamp, kept = file.read_text(encoding="utf-8").split("\n", 1)
        if kept_stamp == stamp:
            return lambda: kept
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "wuphf_broker.mcp.descriptions"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
    )

    def described() -> str:
        tools, _ = process.communicate()
        if process.returncode:
            raise OfficeError("The tools cannot be listed, for the reason on stderr. Reinstall WUPHF.")
        with suppress(OSError):
            write_private(file, f"{stamp}\n{tools}", durable=True)
        return tools

    return described


def _stamp_of_code() -> str:
    files = (
        file
        for package, pattern in _DEFINED_IN.items()
        if (spec := find_spec(package)) and spec.origin
        for file in Path(spec.origin).parent.glob(pattern)
    )
    return derive_id(sorted((str(file), file.stat().st_ctime_ns) for file in files))
