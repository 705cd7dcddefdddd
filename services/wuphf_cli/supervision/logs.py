"""A child's log. The child writes to the file itself, so it never waits for the supervisor."""

import os
from pathlib import Path
from typing import BinaryIO

from wuphf_config.files import make_private_folder

MAX_BYTES = 5_000_000


class Log:
    def __init__(self, path: Path, max_bytes: int = MAX_BYTES) -> None:
        self.path = path
        self._max_bytes = max_bytes

    def open(self) -> BinaryIO:
        make_private_folder(self.path.parent)
        return self.path.open("ab")

    def note(self, line: str) -> None:
        with self.open() as file:
            file.write(f"{line}\n".encode())

    def trim(self) -> None:
        """Move the end of a full log to `<name>.1`. The child appends, so it carries on from the top."""
        if not self.path.exists() or self.path.stat().st_size <= self._max_bytes:
            return
        with self.path.open("r+b") as file:
            file.seek(-self._max_bytes, os.SEEK_END)
            ending = file.read(self._max_bytes)
            file.truncate(0)
        self.path.with_name(f"{self.path.name}.1").write_bytes(ending)
