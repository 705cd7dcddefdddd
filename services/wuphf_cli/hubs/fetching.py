"""Fetching one skill of a hub, and no more of the hub than that."""

import asyncio
import os
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from wuphf_cli.hubs.folders import Folder, entry_in, read_folder
from wuphf_domain.errors import Conflict, Invalid, NotFound, Unavailable
from wuphf_domain.learning.hubs import Hub, from_lobe_agent, hub_named
from wuphf_domain.learning.places import ENTRY_FILE, skill_name
from wuphf_domain.likeness import closest
from wuphf_domain.memory.names import slugify
from wuphf_workspace.commands import git

# Whatever the person's settings are, the files are those of the commit.
_AS_COMMITTED = ("--config=core.autocrlf=false", "--config=core.symlinks=true")
_FOLDER_NAME = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)*")


class Fetched(NamedTuple):
    folder: Folder
    hub: str
    revision: str


def address_of(repository: str) -> str:
    return f"{(os.environ.get('WUPHF_GITHUB_URL') or 'https://github.com').rstrip('/')}/{repository}.git"


def fetch(typed: str, name: str) -> Fetched:
    if "/" in name and entry_in(folder := Path(name).expanduser()):
        return _from_folder(name, folder.name, folder.resolve())
    # A hub may spell a folder's name otherwise than the office does.
    name = name if _FOLDER_NAME.fullmatch(name) else skill_name(name)
    try:
        hub = hub_named(typed)
    except Invalid as no_hub:
        if not (root := Path(typed).expanduser()).is_dir():
            raise Invalid(f"{no_hub.message} It is no folder either.") from None
        return _from_folder(typed, name, root.resolve())
    with tempfile.TemporaryDirectory() as scratch:
        revision = asyncio.run(check_out(hub, name, Path(scratch)))
        return Fetched(_entry(hub, name, Path(scratch)), hub.label, revision)


def _from_folder(typed: str, name: str, root: Path) -> Fetched:
    # The skill's own folder will do too.
    folder = read_folder(own, root) if (own := entry_in(root)) else _entry(Hub(typed, ""), name, root)
    return Fetched(folder, f"folder:{root.name}", asyncio.run(_revision(root)))


async def check_out(hub: Hub, name: str, place: Path) -> str:
    """The commit. Only the paths at which the entry may stand are downloaded."""
    options = ["--depth=1", "--filter=blob:none", "--no-checkout", *_AS_COMMITTED]
    options += [f"--branch={hub.branch}"] if hub.branch else []
    wanted = [f"/{folder}/" for folder in hub.folders(name)]
    wanted += [f"/agents/{name}.md", f"/src/{name}.json", f"/src/{name}.*.json"] if hub.is_flat else []
    try:
        await git(place, "clone", "--quiet", *options, "--", address_of(hub.repository), ".")
        await git(place, "sparse-checkout", "set", "--no-cone", *wanted)
        await git(place, "checkout", "--quiet")
    except Conflict as failure:
        cause = failure.message.partition(f"{place}: ")[2]
        raise Unavailable(f"The hub {hub.label} cannot be fetched. git says: {cause}") from None
    return await git(place, "rev-parse", "HEAD")


def _entry(hub: Hub, name: str, root: Path) -> Folder:
    spelt_otherwise = (each for each in _skill_folders(root) if slugify(each.name) == name)
    for folder in (*map(root.joinpath, hub.folders(name)), *spelt_otherwise):
        if not folder.resolve().is_relative_to(root.resolve()):
            raise Invalid(f"'{folder.relative_to(root)}' is a link that leads out of the hub.")
        beside = folder.with_name(f"{name}.md")
        if entry := beside if hub.is_flat and beside.exists() else entry_in(folder):
            return read_folder(entry, folder)
    # The one with no language in its name comes first.
    for agent in (
        sorted(root.glob(f"src/{name}.*json"), key=lambda path: len(path.name)) if hub.is_flat else ()
    ):
        content = read_folder(agent, agent).files[ENTRY_FILE]
        return Folder({ENTRY_FILE: from_lobe_agent(name, agent.name, content)}, [])
    guess = closest(name, _names_in(hub, root))
    raise NotFound(f"The hub {hub.label} has no skill '{name}'.{f' Is it {guess}?' if guess else ''}")


def _skill_folders(root: Path) -> list[Path]:
    return sorted(path.parent for place in ("*", "skills/*") for path in root.glob(f"{place}/{ENTRY_FILE}"))


def _names_in(hub: Hub, root: Path) -> list[str]:
    if not hub.repository:
        return [folder.name for folder in _skill_folders(root)]
    listed = asyncio.run(git(root, "ls-tree", "-z", "--name-only", "HEAD", "skills/", "agents/", "src/"))
    return [path.partition("/")[2].partition(".")[0] for path in listed.split("\0")]


async def _revision(root: Path) -> str:
    """Empty unless the folder is as git has it."""
    is_changed = await git(root, "status", "--porcelain", "--ignored", "--", ".", tolerated=[128])
    return (
        "" if is_changed else await git(root, "rev-parse", "--verify", "--quiet", "HEAD", tolerated=[1, 128])
    )
