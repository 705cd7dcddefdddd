"""`wuphf mirror`"""

import asyncio
from pathlib import Path
from typing import Annotated

import typer
from filelock import FileLock, Timeout

from wuphf_bus.settings import WikiPlace
from wuphf_cli.home import Home, HomeOption
from wuphf_cli.options import AsJson, read_secret
from wuphf_config.files import make_private_folder
from wuphf_config.mirror_file import MirrorFile
from wuphf_domain.errors import Conflict, Invalid, Unavailable
from wuphf_domain.text import one_line
from wuphf_domain.wiki.mirrors import Mirror

mirror = typer.Typer(help="A git remote that follows the wiki, and recovery from it.", no_args_is_help=True)

_URL_HELP = (
    "Any git URL, or a path. `-` reads it from stdin, which keeps a password out of the shell's history."
)
_LISTED_FILES = 20


@mirror.command("set")
def set_mirror(url: Annotated[str, typer.Argument(help=_URL_HELP)], home: HomeOption = None) -> None:
    """Have the office push the wiki there after each commit."""
    from wuphf_git.remotes import Remote

    if not (folder := Home.at(home).path).is_dir():
        raise Invalid(f"There is no home at {folder}. Name yours with --home, or run `wuphf up` first.")
    chosen = _mirror_at(url)
    try:
        asyncio.run(Remote(chosen).branches())
    except Unavailable as fault:
        raise Unavailable(f"The mirror is not set, since it cannot be read: {fault.message}") from None
    MirrorFile(folder).write(chosen)
    print(f"While the office runs, it pushes the wiki to {chosen.shown}. See `wuphf mirror status`.")


@mirror.command()
def remove(home: HomeOption = None) -> None:
    """Stop pushing. The remote keeps what it has."""
    MirrorFile(Home.at(home).path).remove()
    print("The wiki has no mirror now.")


@mirror.command()
def status(home: HomeOption = None, as_json: AsJson = False) -> None:
    """Show how far behind the mirror is. If pushes fail, say why and exit with 1."""
    with Home.at(home).client() as client:
        state = client.mirror()
    print(state.model_dump_json() if as_json else state.describe())
    raise typer.Exit(int(state.problem is not None))


@mirror.command()
def recover(
    url: Annotated[str | None, typer.Argument(show_default="the mirror", help=_URL_HELP)] = None,
    home: HomeOption = None,
) -> None:
    """Replace a damaged or lost wiki from the mirror. Newer files, and the old repository, are kept."""
    from wuphf_git import recovery

    office = Home.at(home)
    wiki = WikiPlace.load(office.path).wiki.absolute()
    if (source := _mirror_at(url) if url else MirrorFile(office.path).read()) is None:
        raise Invalid("This home has no mirror. Name one: `wuphf mirror recover URL`.")
    running = Conflict(f"Stop the office in {office.path} first.")
    if office.has_supervisor():
        raise running
    make_private_folder(wiki.parent)
    try:
        with FileLock(wiki.with_name(f".{wiki.name}.writer-lock"), blocking=False):
            done = asyncio.run(recovery.recover(wiki.resolve(), source))
    except Timeout:
        raise running from None
    print(f"Recovered the wiki at {done.head[:7]} from {source.shown}.")
    if done.kept:
        print(f"Kept {len(done.kept):,} newer file(s), which the office commits when it starts:")
        print(*(f"  {one_line(path)}" for path in done.kept[:_LISTED_FILES]), sep="\n")
    if done.set_aside:
        print(f"The old repository is at {done.set_aside}. Delete it when you no longer need it.")


def _mirror_at(typed: str) -> Mirror:
    checked = Mirror.at(url := read_secret("The mirror's URL") if typed == "-" else typed)
    # As git tells them apart. A path must not depend on the folder in which the office runs.
    is_path = ":" not in url.partition("/")[0]
    return Mirror.at(str(Path(url).expanduser().resolve())) if is_path else checked
