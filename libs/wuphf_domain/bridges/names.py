"""The names under which people in bridged chats post."""

import re
import unicodedata

from wuphf_domain.ids import derive_id
from wuphf_domain.office.roster import KEPT_NAMES

_LONGEST = 24


def names_for(called: str, remote_id: str) -> list[str]:
    """The best first. Only ASCII, so that no two look alike. The last is one that no one else can get."""
    plain = unicodedata.normalize("NFKD", called).encode("ascii", "ignore").decode().lower()
    stem = "-".join(re.findall("[a-z0-9]+", plain))[:_LONGEST].strip("-")
    mark = derive_id(remote_id)
    marked = [f"{stem or 'person'}-{mark[:length]}" for length in (4, 8, _LONGEST)]
    return [stem, *marked] if stem and stem not in KEPT_NAMES else marked
