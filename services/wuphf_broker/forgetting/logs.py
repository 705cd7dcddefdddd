"""The log files in the home. Their processes go on appending, so words are overwritten where they stand."""

import os
from pathlib import Path

from wuphf_domain.forgetting.eraser import Eraser
from wuphf_domain.forgetting.matching import merged
from wuphf_domain.forgetting.purges import Place


def find(home: Path, eraser: Eraser) -> list[Place]:
    counts = {file.name: len(_stretches(file.read_bytes(), eraser)) for file in _files(home)}
    return [Place(kind="log", name=name, count=count) for name, count in counts.items() if count]


def erase(home: Path, eraser: Eraser) -> None:
    for file in _files(home):
        with file.open("r+b", buffering=0) as log:
            for offset, words in _stretches(log.read(), eraser):
                # The log may have been cut back since it was read.
                if os.pread(log.fileno(), len(words), offset) == words:
                    os.pwrite(log.fileno(), b"#" * len(words), offset)
            os.fsync(log.fileno())


def _files(home: Path) -> list[Path]:
    return sorted(filter(Path.is_file, (home / "logs").glob("*")))


def _stretches(content: bytes, eraser: Eraser) -> list[tuple[int, bytes]]:
    text, found, reached, offset = content.decode(errors="surrogateescape"), [], 0, 0
    for start, end in merged(eraser.spans(text)):
        offset += len(text[reached:start].encode(errors="surrogateescape"))
        found.append((offset, text[start:end].encode(errors="surrogateescape")))
        reached = start
    return found
