"""What the original WUPHF has left in a home. It is only ever read."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from wuphf_domain.errors import Invalid

if TYPE_CHECKING:
    from wuphf_domain.moving.move import Saved

_STATE = "team/broker-state.json"
_LAST_GOOD = f"{_STATE}.last-good"


def is_left_by_original(home: Path) -> bool:
    return any((home / name).is_file() for name in (_STATE, _LAST_GOOD))


def read_saved(home: Path) -> "Saved | None":
    """The first of its two files that is whole and not empty, or else the most that can be read of one."""
    # Every command reads the settings, and so this module; few need these.
    from wuphf_domain.moving.move import Saved
    from wuphf_domain.moving.state import OldState, read_state, salvage_state

    files = {name: _content(home / name) for name in (_STATE, _LAST_GOOD) if (home / name).is_file()}

    def saved(name: str, state: OldState, trouble: str) -> Saved:
        return Saved(name, state, datetime.fromtimestamp((home / name).stat().st_mtime, UTC), trouble)

    whole = {name: state for name, content in files.items() if (state := read_state(content))}
    for name, state in whole.items():
        if state.rows:
            older = f"`{_STATE}` is missing, empty or damaged, so the very latest may be lacking."
            return saved(name, state, "" if name == _STATE else older)
    partly = {name: state for name, content in files.items() if (state := salvage_state(content))}
    if partly:
        name = max(partly, key=lambda name: partly[name].rows)
        return saved(name, partly[name], "The file is damaged, so only what stands before that is here.")
    if damaged := [name for name, content in files.items() if name not in whole and content.strip()]:
        raise Invalid(f"{home / damaged[0]} holds no JSON object that can be read.")
    return None


def _content(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise Invalid(f"{file} cannot be read: {error.strerror}.") from None
