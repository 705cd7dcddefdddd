"""Taking a backup. The office neither stops nor waits for it."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from wuphf_bus.dumping import dump_streams
from wuphf_bus.settings import KeyedSettings, WikiPlace
from wuphf_cli.backups.archive import (
    HOME,
    MANIFEST,
    SECRET_KEY,
    STREAMS,
    WIKI_PACK,
    ArchiveWriter,
    new_archive,
)
from wuphf_cli.backups.reaching import private_nats
from wuphf_cli.credentials import PASSWORD_FILE
from wuphf_cli.home import Home
from wuphf_cli.listening import connected
from wuphf_cli.servers.nats import NATS
from wuphf_cli.workspaces.apart import check_shares_nothing
from wuphf_config.document import ConfigFile
from wuphf_config.mirror_file import MirrorFile
from wuphf_domain.backups import Manifest, StreamCopy, WikiRefs
from wuphf_domain.errors import Conflict, Invalid, Unavailable
from wuphf_git.packing import pack, refs_of

_TRIES = 3


def take_backup(home: Home, file: Path) -> Manifest:
    check_shares_nothing(home)
    home.owner_token()
    settings, wiki = KeyedSettings.load(home.path), WikiPlace.load(home.path).wiki.resolve()
    if file.exists():
        raise Conflict(f"{file} exists. Choose another name, or name its folder.")
    if file.is_relative_to(wiki):
        raise Invalid("A backup holds the office's secrets, and inside the wiki it would be committed.")
    file.parent.mkdir(parents=True, exist_ok=True)
    with _nats_url(home, settings.nats_url) as url:
        settings = settings.model_copy(update={"nats_url": url})
        # A repack, a purge or a restart of the server may cut across one.
        for _ in range(_TRIES - 1):
            with suppress(Unavailable):
                return _write(home, settings, wiki, file)
        return _write(home, settings, wiki, file)


@contextmanager
def _nats_url(home: Home, last_used: str) -> Iterator[str]:
    folder = home.servers / NATS.name
    is_private = (folder / "jetstream").is_dir() and (folder / PASSWORD_FILE).read_text().strip() in last_used
    if not is_private or home.has_supervisor() or NATS.name in home.processes():
        yield last_used
    else:
        with home.supervised(), private_nats(home) as url:
            yield url


def _write(home: Home, settings: KeyedSettings, wiki: Path, file: Path) -> Manifest:
    with new_archive(file) as archive:
        streams, refs = asyncio.run(_copy_streams(archive, settings, wiki))
        with archive.member(WIKI_PACK, is_compressed=True) as member:
            for chunk in pack(wiki, refs):
                member.write(chunk)
        archive.add(SECRET_KEY, settings.secret_key.get_secret_value().encode())
        for name, path in _files(home).items():
            archive.add(HOME + name, path.read_bytes())
        mirror = MirrorFile(home.path).read()
        manifest = Manifest(
            made_at=datetime.now(UTC),
            made_by=f"wuphf {version('wuphf')}",
            wiki=refs,
            streams=streams,
            mirror=mirror.shown if mirror else None,
            sha256=archive.sha256,
        )
        archive.add(MANIFEST, manifest.model_dump_json(indent=2).encode())
    return manifest


async def _copy_streams(
    archive: ArchiveWriter, settings: KeyedSettings, wiki: Path
) -> tuple[dict[str, StreamCopy], WikiRefs]:
    async with connected(settings, "backup") as bus:
        return await dump_streams(bus, lambda stream: archive.member(STREAMS + stream), lambda: refs_of(wiki))


def _files(home: Home) -> dict[str, Path]:
    # An office that a client starts goes by the last provider, so that its text reaches no other model.
    own = (home.token_file, home.setting_file("provider"), *(home.path / "packs").rglob("*"))
    files = {str(path.relative_to(home.path)): path for path in own}
    return {
        name: path
        for name, path in (files | {"config.json": ConfigFile(home.path).path}).items()
        if path.is_file()
    }
