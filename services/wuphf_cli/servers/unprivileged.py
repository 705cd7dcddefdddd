"""PostgreSQL and OpenSearch refuse to run as root, so for root they run as someone else.

That someone must still reach the cache and the home, which often lie under root's own 0700 folder.
"""

import os
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from wuphf_domain.errors import Unavailable

NOBODY = 65534


@dataclass(frozen=True)
class Account:
    # Put before a command, it runs that command under this account, in the same process.
    launcher: tuple[str, ...]
    # Who must own a server's files, where that is for us to arrange.
    owner: int | None

    def hand_over(self, folder: Path) -> None:
        if self.owner is not None:
            for path in (folder, *folder.rglob("*")):
                os.chown(path, self.owner, self.owner, follow_symlinks=False)


# A user namespace only changes how root is called, so the files stay root's.
RENAMED_ROOT = Account(("unshare", f"--map-user={NOBODY}", f"--map-group={NOBODY}"), owner=0)


def nobody_with(capability: str) -> Account:
    return Account(
        (
            "setpriv",
            f"--reuid={NOBODY}",
            f"--regid={NOBODY}",
            "--clear-groups",
            f"--inh-caps=+{capability}",
            f"--ambient-caps=+{capability}",
            # Without this, access(2) ignores the capability.
            "--securebits=+no_setuid_fixup",
        ),
        owner=NOBODY,
    )


@cache
def server_account() -> Account:
    if os.geteuid() != 0:
        return Account(launcher=(), owner=None)
    # Least power first. Docker's defaults allow only the last.
    for account in (RENAMED_ROOT, nobody_with("dac_read_search"), nobody_with("dac_override")):
        if _works(account):
            return account
    raise Unavailable("PostgreSQL and OpenSearch refuse to run as root: run wuphf as another user.")


def _works(account: Account) -> bool:
    try:
        trial = subprocess.run([*account.launcher, "true"], env={"PATH": os.defpath}, capture_output=True)
    except FileNotFoundError:
        return False
    return trial.returncode == 0
