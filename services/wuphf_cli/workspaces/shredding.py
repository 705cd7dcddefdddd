"""Setting a whole office aside, and bringing it back. Nothing is deleted."""

import glob
from datetime import UTC, datetime
from pathlib import Path

from wuphf_bus.settings import WikiPlace
from wuphf_cli.home import Home
from wuphf_cli.original import check_original_is_stopped
from wuphf_cli.workspaces.running import check_ours_to_run, stop
from wuphf_domain.errors import Conflict, NotFound

_MARK = ".shredded-"


def check_shreddable(home: Home) -> None:
    """What lies outside the home would stay, and be taken up by the next office."""
    check_ours_to_run(home)
    check_original_is_stopped(home, None)
    if home.setting_file("nats_url").exists() and not (home.servers / "nats").exists():
        raise Conflict(f"The office in {home.path} keeps its chat on an outside NATS, which would stay.")
    if not (wiki := WikiPlace.load(home.path).wiki.resolve()).is_relative_to(home.path):
        raise Conflict(f"The office in {home.path} keeps its wiki in {wiki}, which would stay.")


def shred(home: Home) -> Path:
    """Stops it, and returns where it now lies: beside the home, so that the move is one step."""
    check_shreddable(home)
    stop(home)
    with home.supervised():
        stamp = f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
        return home.path.rename(home.path.with_name(f"{home.path.name}{_MARK}{stamp}"))


def last_shredded(home: Home) -> Path:
    if not (found := sorted(home.path.parent.glob(f"{glob.escape(home.path.name)}{_MARK}*"))):
        raise NotFound(f"No shredded office lies beside {home.path}.")
    return found[-1]


def unshred(home: Home) -> Path | None:
    """An office that has been begun there since is shredded in its turn. Returns where that lies."""
    shredded, newer = last_shredded(home), None
    if home.path.exists():
        newer = shred(home)
    shredded.rename(home.path)
    return newer
