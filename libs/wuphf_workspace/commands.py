"""git and gh, run outside the sandbox. Nothing that an agent has written may be run by them."""

import asyncio
import os
import subprocess
from collections.abc import Collection, Mapping
from pathlib import Path

from wuphf_domain.errors import Conflict
from wuphf_domain.text import one_line

# A repository may keep its hooks in the work tree, where an agent can change them.
_NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false")
_OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_SECONDS = 600
_NO_PROMPTS = {"GIT_TERMINAL_PROMPT": "0", "GH_PROMPT_DISABLED": "1"}


async def git(
    folder: Path,
    *arguments: str,
    stdin: str = "",
    variables: Mapping[str, str] | None = None,
    tolerated: Collection[int] = (),
) -> str:
    command = ("git", *_NO_HOOKS, *arguments)
    return await output_of(folder, *command, stdin=stdin, variables=variables, tolerated=tolerated)


async def output_of(
    folder: Path,
    *command: str,
    stdin: str = "",
    variables: Mapping[str, str] | None = None,
    tolerated: Collection[int] = (),
) -> str:
    inherited = {name: value for name, value in os.environ.items() if name not in _OF_ANOTHER_REPOSITORY}
    try:
        done = await asyncio.to_thread(
            subprocess.run,
            command,
            cwd=folder,
            # File names need not be text.
            input=os.fsencode(stdin),
            capture_output=True,
            env={**inherited, **_NO_PROMPTS, **(variables or {})},
            timeout=_SECONDS,
        )
    except OSError as error:
        raise Conflict(f"{command[0]} cannot be run in {folder}: {error.strerror}.") from None
    except subprocess.TimeoutExpired:
        raise Conflict(f"{command[0]} took over {_SECONDS} seconds in {folder}.") from None
    if done.returncode and done.returncode not in tolerated:
        raise Conflict(f"{command[0]} failed in {folder}: {one_line(os.fsdecode(done.stderr), 600)}")
    return os.fsdecode(done.stdout).removesuffix("\n")
