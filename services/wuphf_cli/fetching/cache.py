"""The user's cache of fetched programs, which all offices share."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("WUPHF_CACHE_DIR") or user_cache_path("wuphf")).expanduser().resolve()


def fetch_once(target: Path, fill: Callable[[Path], None]) -> Path:
    """Make sure of `target`. `fill` works in a draft folder, so that `target` is either whole or absent."""
    if target.exists():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_name(f"{target.name}.lock")):
        if not target.exists():
            draft = target.with_name(f"{target.name}.draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            try:
                fill(draft)
                draft.rename(target)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    return target
