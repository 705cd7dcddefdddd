"""For a service of which one copy works, while any other waits to take over."""

from pathlib import Path

from filelock import AsyncFileLock

# Never released: a thread may work on after its task is cancelled, and only the process's end ends that.
_HELD: list[AsyncFileLock] = []


async def wait_to_be_the_only(role: str, wiki: Path) -> None:
    wiki.parent.mkdir(parents=True, exist_ok=True)
    _HELD.append(lock := AsyncFileLock(wiki.with_name(f".{wiki.name}.{role}-lock"), poll_interval=0.25))
    await lock.acquire()
