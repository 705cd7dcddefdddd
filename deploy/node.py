"""Run a command with a Node that is new enough for the web page: the one on PATH, else a fetched one.

python deploy/node.py npm run check
"""

import os
import re
import shutil
import ssl
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# While its wheel is built, the package's dependencies are not installed: the hook asks for these.
NEEDED_TO_FETCH = {"filelock", "platformdirs", "py-rattler", "rich"}


def has_usable_node() -> bool:
    if not (shutil.which("node") and shutil.which("npm")):
        return False
    banner = subprocess.run(["node", "--version"], capture_output=True, text=True).stdout
    version = tuple(map(int, re.findall(r"\d+", banner)))
    # The versions that Vite supports.
    return version >= (22, 12) or (20, 19) <= version < (21,)


def environment_with_node() -> dict[str, str]:
    if has_usable_node():
        return dict(os.environ)
    sys.path.insert(0, str(ROOT / "services"))
    from wuphf_cli.fetching import FetchFailed
    from wuphf_cli.fetching.conda import CondaProgram

    try:
        prefix = CondaProgram("Node", "nodejs-24", ("nodejs 24.*",)).fetch()
    except FetchFailed as error:
        sys.exit(str(error))
    environment = {**os.environ, "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}"}
    # This Node brings its own certificates, and would not know those of a company's proxy.
    if trusted := ssl.get_default_verify_paths().cafile:
        environment.setdefault("NODE_EXTRA_CA_CERTS", trusted)
    return environment


if __name__ == "__main__":
    os.execvpe(sys.argv[1], sys.argv[1:], environment_with_node())
