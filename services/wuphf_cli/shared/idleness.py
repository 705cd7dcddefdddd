"""When a shared office may stop."""

import time
from contextlib import suppress

from wuphf_cli.home import Home
from wuphf_domain.errors import OfficeError

_LONGEST_PAUSE = 5.0


def wait_until_unused(home: Home, seconds: float) -> None:
    """Until no request has come for `seconds` and no work is owed, or the home has been deleted."""
    home.use_file.touch()
    with suppress(FileNotFoundError):
        # Again at the end, for a request that came while the office was being asked.
        while not (_quiet_for(home) >= seconds and _is_idle(home) and _quiet_for(home) >= seconds):
            time.sleep(min(seconds / 4, _LONGEST_PAUSE))


def _quiet_for(home: Home) -> float:
    return time.time() - home.use_file.stat().st_mtime


def _is_idle(home: Home) -> bool:
    try:
        with home.client() as client:
            return client.status().idle
    except OfficeError:
        return False
