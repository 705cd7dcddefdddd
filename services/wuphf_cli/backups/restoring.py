"""Restoring a backup. All is made ready in a hidden folder, and moves into the home only once it is whole."""

import asyncio
import os
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import SecretStr

from wuphf_bus.dumps import KEPT
from wuphf_bus.loading import empty_bus, load_streams
from wuphf_bus.settings import SETTINGS_FOLDER, KeyedSettings, Settings, WikiPlace
from wuphf_bus.streams import OFFICE
from wuphf_cli.backups.actions import void_approvals
from wuphf_cli.backups.archive import HOME, SECRET_KEY, STREAMS, WIKI_PACK, verified_archive
from wuphf_cli.backups.reaching import private_nats
from wuphf_cli.credentials import PASSWORD_FILE
from wuphf_cli.home import Home
from wuphf_cli.listening import connected
from wuphf_cli.supervision.supervisor import end_leftovers
from wuphf_config.files import make_private_folder
from wuphf_domain.backups import Manifest
from wuphf_domain.errors import Conflict, Invalid
from wuphf_domain.text import one_line
from wuphf_git.packing import unpack

_DRAFT = ".restoring"


class Given(Settings):
    """What the environment says, or what Compose's set-up has left in a new home."""

    nats_url: str | None = None
    secret_key: SecretStr | None = None


def restore_backup(home: Home, file: Path) -> tuple[Manifest, list[str]]:
    """With the ids of the actions that wait for approval."""
    wiki, given = WikiPlace.load(home.path).wiki, Given.load(home.path)
    _check_empty(home, wiki)
    with verified_archive(file) as (archive, manifest):
        if unknown := sorted(set(manifest.streams) - set(KEPT)):
            raise Invalid(
                f"{file} holds the stream {one_line(unknown[0], 64)}, which this wuphf does not know. "
                f"Restore it with {one_line(manifest.made_by, 40)}, which made it."
            )
        old_key = SecretStr(archive.read(SECRET_KEY).decode())
        key = given.secret_key or old_key
        with _draft_in(home) as draft:
            with archive.open(WIKI_PACK) as packed:
                unpack(packed, manifest.wiki, draft.path / "wiki")
            _extract_files(archive, manifest, draft)
            with ExitStack() as server:
                url = given.nats_url or server.enter_context(private_nats(draft))
                draft.write_settings({"secret_key": key.get_secret_value(), "nats_url": url})
                waiting = asyncio.run(_load(KeyedSettings.load(draft.path), archive, manifest, old_key))
            if home.setting_file("secret_key").exists():
                # Under Compose they are the set-up's, and cannot be written from here.
                shutil.rmtree(draft.path / SETTINGS_FOLDER)
            _check_empty(home, wiki)
            _move_into(draft.path / "wiki", wiki)
            _move_into(draft.path, home.path)
    os.sync()
    return manifest, waiting


def _check_empty(home: Home, wiki: Path) -> None:
    harmless = (_DRAFT, "lost+found", wiki.name, f".{wiki.name}.writer-lock")
    found = [path for path in _entries(home.path) if path.name not in harmless]
    if home.setting_file("nats_url").exists() and not home.has_been_supervised():
        # Compose's set-up has generated its secrets, and nothing has used them.
        found = [path for path in found if path.name not in ("token", "run", "servers")]
        found += [path for path in home.servers.glob("*/*") if path.name != PASSWORD_FILE]
    if found := found + _entries(wiki):
        raise Conflict(
            f"The home {home.path} is not empty: there is {found[0]}. Restore into a new folder, with --home."
        )


def _entries(folder: Path) -> list[Path]:
    return sorted(folder.iterdir()) if folder.exists() else []


@contextmanager
def _draft_in(home: Home) -> Iterator[Home]:
    """Inside, since the home may be a volume of its own."""
    is_new, folder = not home.path.exists(), home.path / _DRAFT
    make_private_folder(folder)
    try:
        lock = FileLock(folder / "lock", blocking=False).acquire()
    except Timeout:
        raise Conflict(f"Another restore into {home.path} is under way.") from None
    with lock:
        draft = Home(folder / "home")
        try:
            # Of a restore that was killed.
            end_leftovers(draft.ledger)
            shutil.rmtree(draft.path, ignore_errors=True)
            make_private_folder(draft.path)
            yield draft
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            if is_new:
                with suppress(OSError):
                    home.path.rmdir()


def _extract_files(archive: zipfile.ZipFile, manifest: Manifest, draft: Home) -> None:
    for name in manifest.sha256:
        if name.startswith(HOME):
            make_private_folder((path := draft.path / name.removeprefix(HOME)).parent)
            path.touch(0o600)
            path.write_bytes(archive.read(name))


async def _load(
    settings: KeyedSettings, archive: zipfile.ZipFile, manifest: Manifest, old_key: SecretStr
) -> list[str]:
    async with connected(settings, "restore") as bus, empty_bus(bus):
        await load_streams(
            bus, manifest.streams, lambda stream: archive.open(STREAMS + stream), old_key, settings.secret_key
        )
        with archive.open(STREAMS + OFFICE) as events:
            return await void_approvals(bus, events)


def _move_into(source: Path, target: Path) -> None:
    if source.is_dir() and target.is_dir():
        for entry in _entries(source):
            _move_into(entry, target / entry.name)
        source.rmdir()
    else:
        make_private_folder(target.parent)
        shutil.move(source, target)
