"""Running a command that a model wrote, or that runs its code.

Under bubblewrap it sees the system's programs and its own folders, and nothing else. It has no network
unless it is given one, since the office's own servers listen on loopback.
"""

import asyncio
import os
import shlex
import shutil
import signal
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from wuphf_bus.wakefulness import timeout_awake
from wuphf_domain.masking import without
from wuphf_domain.text import mend
from wuphf_domain.work.coding import Ran

OUTPUT_BYTES = 12_000

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/nix")
# Of an installation such as ~/.pyenv, what its programs need. Logins and .env files may lie beside these.
_OF_AN_INSTALLATION = (
    *("bin", "shims", "lib", "lib64", "libexec", "include", "pyvenv.cfg"),
    *("version", "versions", "installs", "plugins", "pyenv.d"),
)
_INHERITED = ("PATH", "LANG", "LC_ALL", "TZ", "JAVA_HOME", "PYENV_ROOT", "RUSTUP_HOME", "GOROOT")
_FOR_THE_NETWORK = (
    *("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"),
)
_ISOLATED = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL")
_OWN = ("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp")
# Output is cut with this much to spare, so that no cut goes through a secret before it is masked.
_MARGIN_BYTES = 32_000

# Each bwrap that has been seen to start. A failure is not remembered, since the owner may mend it.
_proven: set[str] = set()


@dataclass(frozen=True)
class Sandbox:
    folder: Path
    # Its $HOME, for the caches of package managers.
    home: Path
    readable: Sequence[Path] = ()
    # Out of sight even where they lie within something readable.
    hidden: Sequence[Path] = ()
    has_network: bool = False
    is_enforced: bool = True
    secrets: Mapping[str, str] = field(default_factory=dict)

    async def run(self, command: str, seconds: float, stdin: bytes = b"") -> Ran:
        """The start and the end of its output, with the secrets masked."""
        status, head, tail = await self._capture(command, seconds, stdin, OUTPUT_BYTES + _MARGIN_BYTES)
        return Ran(command=without(command, self.secrets), status=status, output=self._excerpt(head, tail))

    async def read(self, command: str, most: int) -> bytes | None:
        """Up to so many bytes of its output, untouched. None if it fails."""
        status, head, _ = await self._capture(command, 30, b"", most)
        return head if status == 0 else None

    def confining(self, command: str) -> str:
        """As a shell command, for git to run. It takes further arguments, and gets no secrets."""
        variables = [f"{name}={value}" for name, value in replace(self, secrets={})._environment().items()]
        return shlex.join(["env", "-i", *variables, *self._bubblewrap(), "/bin/sh", "-c", command, "sh"])

    async def _capture(
        self, command: str, seconds: float, stdin: bytes, kept: int
    ) -> tuple[int | None, bytes, bytes]:
        head, tail = bytearray(), bytearray()

        async def drain(output: asyncio.StreamReader) -> None:
            while chunk := await output.read(65_536):
                room = kept - len(head)
                head.extend(chunk[:room])
                tail[:] = (tail + chunk[room:])[-kept:]

        with tempfile.TemporaryFile() as source:
            source.write(stdin)
            source.seek(0)
            process = await asyncio.create_subprocess_exec(
                *(self._bubblewrap() if self.is_enforced else ()),
                *("/bin/sh", "-c", _through_bash(), "sh", command),
                stdin=source,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.STDOUT,
                cwd=self.folder,
                env=self._environment(),
                # Its own group, to end it whole.
                preexec_fn=os.setpgrp,
            )
        assert process.stdout is not None
        draining, status = asyncio.create_task(drain(process.stdout)), None
        try:
            with suppress(TimeoutError):
                async with timeout_awake(seconds):
                    await draining
                    status = await process.wait()
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        return status, bytes(head), bytes(tail)

    def _excerpt(self, head: bytes, tail: bytes) -> str:
        text = without(mend((head + tail).decode(errors="replace")), self.secrets)
        if len(text) <= OUTPUT_BYTES:
            return text
        # A failure is mostly told at the end.
        return f"{text[: OUTPUT_BYTES // 3]}\n[… cut here …]\n{text[-2 * OUTPUT_BYTES // 3 :]}"

    def _environment(self) -> dict[str, str]:
        names = (*_INHERITED, *(_FOR_THE_NETWORK if self.has_network else ()))
        inherited = {name: os.environ[name] for name in names if name in os.environ}
        toolchains = {"RUSTUP_HOME": str(rustup)} if (rustup := Path.home() / ".rustup").is_dir() else {}
        return {
            **self.secrets,
            **toolchains,
            **inherited,
            "HOME": str(self.home),
            "CI": "true",
            "TERM": "dumb",
        }

    def _bubblewrap(self) -> Iterator[str]:
        yield from (shutil.which("bwrap") or "bwrap", *_ISOLATED, *_OWN)
        if self.has_network:
            resolver = os.path.realpath("/etc/resolv.conf")
            yield from ("--share-net", "--ro-bind-try", resolver, resolver)
        readable = list(dict.fromkeys((*map(Path, _SYSTEM), *_toolchains(), *self.readable)))
        for path in readable:
            yield from ("--ro-bind-try", str(path), str(path))
        for hidden in filter(Path.exists, self.hidden):
            # It also shows under any readable path that is a link to a folder around it.
            for path in (each for each in readable if hidden.is_relative_to(each.resolve())):
                seen_as = str(path / hidden.relative_to(path.resolve()))
                yield from ("--tmpfs", seen_as) if hidden.is_dir() else ("--ro-bind", os.devnull, seen_as)
        for path in (self.folder, self.home):
            yield from ("--bind", str(path), str(path))
        # It tells git where the repository is, also a git that the owner runs there.
        yield from ("--ro-bind-try", str(self.folder / ".git"), str(self.folder / ".git"))
        yield from ("--remount-ro", "/", "--chdir", str(self.folder))


async def sandbox_problem() -> str | None:
    """Why commands cannot be confined here, if they cannot."""
    if (program := shutil.which("bwrap")) is None:
        return "bubblewrap (`bwrap`) is not installed; it exists for Linux only."
    if program not in _proven:
        with tempfile.TemporaryDirectory() as folder:
            ran = await Sandbox(Path(folder), Path(folder)).run("true", 20)
        if not ran.passed:
            return f"bubblewrap cannot start: {ran.output.strip()}"
        _proven.add(program)
    return None


def _through_bash() -> str:
    """Models write for bash. What a command leaves in the background would keep its output open."""
    shell = "bash" if shutil.which("bash") else "sh"
    return f'{shell} -c "$1"; status=$?; trap "" TERM; kill -TERM 0; exit $status'


def _toolchains() -> Iterator[Path]:
    home = Path.home()
    for entry in map(Path, os.get_exec_path()):
        if (
            entry.is_absolute()
            and not home.is_relative_to(entry)
            and not any(map(entry.is_relative_to, _SYSTEM))
        ):
            yield entry
            if entry.name in ("bin", "shims"):
                yield from (entry.with_name(part) for part in _OF_AN_INSTALLATION)
    yield from (home / ".rustup", home / ".local/share/uv/python")
