"""An office as the pure rules see it."""

from pathlib import Path

from wuphf_config.pack_files import find_pack, load_pack
from wuphf_domain.office.roster import Roster, evolve


def opening(pack="starter"):
    return load_pack(find_pack(pack, Path("no-home"))).opening(pack)


STARTER = evolve(Roster(), opening())
