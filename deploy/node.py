"""Run a command with a Node that is new enough for the web page: the one on PATH, else a fetched one.

python deploy/node.py npm run check
python deploy/node.py --for-openclaw openclaw gateway run
"""

import os
import re
import shutil
import ssl
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# While its wheel is built, the package's dependencies are not installed: the hook asks for these.
NEEDED_TO_FETCH = {"filelock", "platformdirs", "py-rattler", "rich"}


def suits_vite(version: tuple[int, ...]) -> bool:
    return version >= (22, 12) or (20, 19) <= version < (21,)


def suits_openclaw(version: tuple[int, ...]) -> bool:
    return version >= (26, 1) or (24, 16) <= version < (25,)


def has_usable_node(suits: Callable[[tuple[int, ...]], bool] = suits_vite) -> bool:
    if not (shutil.which("node") and shutil.which("npm")):
        return False
    banner = subprocess.run(["node", "--version"], capture_output=True, text=True).stdout
    return suits(tuple(map(int, re.findall(r"\d+", banner))))


def environment_with_node(suits: Callable[[tuple[int, ...]], bool] = suits_vite) -> dict[str, str]:
    if has_usable_node(suits):
        return dict(os.environ)
    sys.path.insert(0, str(ROOT / "services"))
    from wuphf_cli.fetching import FetchFailed
    from wuphf_cli.fetching.conda import CondaProgram

    try:
        prefix = CondaProgram("Node", "nodejs-24.16", ("nodejs >=24.16,<25",)).fetch()
    except FetchFailed as error:
        sys.exit(str(error))
    environment = {**os.environ, "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}"}
    # This Node brings its own certificates, and would not know those of a company's proxy.
    if trusted := ssl.get_default_verify_paths().cafile:
        environment.setdefault("NODE_EXTRA_CA_CERTS", trusted)
    return environment


if __name__ == "__main__":
    is_for_openclaw = sys.argv[1] == "--for-openclaw"
    command = sys.argv[1 + is_for_openclaw :]
    os.execvpe(command[0], command, environment_with_node(suits_openclaw if is_for_openclaw else suits_vite))
