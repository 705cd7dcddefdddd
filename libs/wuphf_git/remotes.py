"""Talking to a mirror. Git never asks a question, and no password stands on a command line."""

import asyncio
import os
import signal
from contextlib import suppress
from pathlib import Path

from wuphf_domain.errors import Unavailable
from wuphf_domain.wiki.mirrors import Mirror

_LIST_SECONDS, _TRANSFER_SECONDS = 60, 3600
_SETTINGS = ("http.lowSpeedLimit=1", "http.lowSpeedTime=60", "core.fsync=committed", "pack.threads=1")
_LOGIN_HELPER = """!f() { printf 'username=%s\\npassword=%s\\n' "$MIRROR_USER" "$MIRROR_PASSWORD"; }; f"""
_NICENESS = 10


class Remote:
    def __init__(self, mirror: Mirror, git_folder: Path | None = None) -> None:
        self._mirror = mirror
        self._git_folder = git_folder

    async def branches(self) -> dict[str, str]:
        listing = await self._git("ls-remote", "--heads", "--", self._mirror.address, seconds=_LIST_SECONDS)
        return {name: commit for commit, name in map(str.split, listing.splitlines())}

    async def push(self, commit: str, branch: str, replacing: str | None = None) -> None:
        """Only forward, unless the mirror's branch is at `replacing`."""
        lease = [f"--force-with-lease={branch}:{replacing}"] if replacing else []
        options = ("--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no", *lease)
        await self._git("push", *options, "--", self._mirror.address, f"{commit}:{branch}")

    async def fetch(self, branch: str) -> None:
        options = ("--quiet", "--no-write-fetch-head", "--update-head-ok", "--no-auto-gc")
        await self._git("fetch", *options, "--", self._mirror.address, f"{branch}:{branch}")

    async def _git(self, *arguments: str, seconds: float = _TRANSFER_SECONDS) -> str:
        settings, variables = list(_SETTINGS), {"GIT_TERMINAL_PROMPT": "0"}
        if self._git_folder:
            variables["GIT_DIR"] = str(self._git_folder)
        if login := self._mirror.login:
            settings += ["credential.helper=", f"credential.helper={_LOGIN_HELPER}"]
            variables["MIRROR_USER"], variables["MIRROR_PASSWORD"] = login
        process = await asyncio.create_subprocess_exec(
            *("git", *(word for setting in settings for word in ("-c", setting)), *arguments),
            # Not in the wiki, where a slow push would pass for the holder of a stale lock.
            cwd="/",
            env=os.environ | variables,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
            # With no terminal, ssh cannot ask either.
            start_new_session=True,
        )
        try:
            with suppress(OSError):
                os.setpriority(os.PRIO_PGRP, process.pid, _NICENESS)
            async with asyncio.timeout(seconds):
                output, errors = await process.communicate()
        except TimeoutError:
            raise Unavailable(f"It did not finish answering in {seconds:g} seconds.") from None
        finally:
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        if process.returncode:
            raise Unavailable(self._mirror.telling(errors.decode(errors="replace")) or "Git was killed.")
        return os.fsdecode(output)
