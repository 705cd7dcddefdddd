"""Small files that other processes read, or that hold a secret."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path


def make_private_folder(folder: Path) -> None:
    """Create `folder` and its missing parents, each for its owner alone."""
    if not folder.parent.exists():
        make_private_folder(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)


def write_private(path: Path, text: str, *, durable: bool = False) -> None:
    """Replace `path` in one step with a file of mode 0600, so that a reader never sees half of it."""
    make_private_folder(path.parent)
    with tempfile.NamedTemporaryFile(
        "w", encoding="utf-8", dir=path.parent, prefix=".", delete=False
    ) as draft:
        draft.write(text)
        if durable:
            draft.flush()
            os.fsync(draft.fileno())
    Path(draft.name).replace(path)


def kept_secret(path: Path, generate: Callable[[], str]) -> str:
    """The secret in `path`, which is generated if there is none yet."""
    if path.exists() and (secret := path.read_text(encoding="utf-8").strip()):
        path.chmod(0o600)
        return secret
    secret = generate()
    write_private(path, secret, durable=True)
    return secret
