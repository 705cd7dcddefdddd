"""Finding a pack: by a path, in the home's `packs/`, or among those that come with the office."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from wuphf_domain.errors import Invalid, NotFound
from wuphf_domain.office.packs import Pack, read_pack
from wuphf_domain.text import decode, one_line

_BUILT_IN = Path(__file__).with_name("packs")
_SUFFIX = ".toml"
# Not offered among the teams, since it is none yet.
FROM_SCRATCH = "from-scratch"


def pack_files(home: Path) -> dict[str, Path]:
    return _files_in(_BUILT_IN) | _files_in(home / "packs")


def is_path(name: str) -> bool:
    return name.lower().endswith(_SUFFIX)


def chosen_pack(typed: str) -> str:
    """A name, or a path that holds from any folder."""
    return str(Path(typed).expanduser().resolve()) if is_path(typed) else typed.strip().lower()


def find_pack(name: str, home: Path) -> Path:
    if is_path(name):
        return home / Path(name).expanduser()
    if name.lower() not in (files := pack_files(home)):
        if name.lower() == FROM_SCRATCH:
            return _BUILT_IN / "unlisted" / f"{FROM_SCRATCH}{_SUFFIX}"
        raise NotFound(f"There is no pack '{one_line(name, 80)}'. Packs: {', '.join(files)}.")
    return files[name.lower()]


def load_pack(file: Path) -> Pack:
    try:
        return read_pack(file.name, decode(file.read_bytes()))
    except OSError as error:
        raise Invalid(f"The pack {file} cannot be read: {error.strerror}.") from None


def pack_lines(home: Path) -> Iterator[str]:
    """One that cannot be read hides no other."""
    for name, file in pack_files(home).items():
        try:
            pack = load_pack(file)
            yield f"{name}: {pack.description} ({', '.join(member.slug for member in pack.members)})"
        except Invalid as error:
            yield f"{name}: {error.message}"


@cache
def built_in_names() -> frozenset[str]:
    """No outside client takes one: an office that has no team yet may open with any pack."""
    return frozenset(
        member.slug for file in _files_in(_BUILT_IN).values() for member in load_pack(file).members
    )


def _files_in(folder: Path) -> dict[str, Path]:
    return {file.stem.lower(): file for file in sorted(folder.glob("[!.]*")) if is_path(file.name)}
