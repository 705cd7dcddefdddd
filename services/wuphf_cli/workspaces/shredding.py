"""Setting a whole office aside, and bringing it back. Nothing is deleted."""

import os
import re
from datetime import UTC, datetime
from pathlib import Path

from wuphf_bus.settings import WikiPlace
from wuphf_cli.home import Home
from wuphf_cli.original import check_original_is_stopped
from wuphf_cli.workspaces.apart import CONFIG_PATH, WORKTREE_PATH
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
    for variable in filter(os.environ.get, (CONFIG_PATH, WORKTREE_PATH)):
        if not (path := Path(os.environ[variable]).expanduser().resolve()).is_relative_to(home.path):
            raise Conflict(f"{variable} names {path}, which would stay. Unset it to shred the rest.")


def shred(home: Home) -> Path:
    """Stops it, and returns where it now lies: beside the home, so that the move is one step."""
    check_shreddable(home)
    stop(home)
    with home.supervised():
        stamp = f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
        return home.path.rename(home.path.with_name(f"{home.path.name}{_MARK}{stamp}"))


def shredded_beside(home: Home) -> list[Path]:
    """Oldest first. An archive or a copy that someone has made of one is none."""
    named = re.compile(rf"{re.escape(home.path.name + _MARK)}\d{{8}}-\d{{6}}-\d{{6}}")
    return sorted(each for each in home.path.parent.glob("*") if named.fullmatch(each.name) and each.is_dir())


def unshred(home: Home) -> Path | None:
    """An office that has been begun there since is shredded in its turn. Returns where that lies."""
    if not (shredded := shredded_beside(home)):
        raise NotFound(f"No shredded office lies beside {home.path}.")
    newer = shred(home) if home.path.exists() else None
    shredded[-1].rename(home.path)
    return newer
