"""Which names are taken here, and what any other becomes."""

import re

from wuphf_domain.ids import derive_id
from wuphf_domain.office.roster import LONGEST_SLUG
from wuphf_domain.text import SLUG_PATTERN


def fits(name: str) -> bool:
    return bool(re.fullmatch(SLUG_PATTERN, name)) and len(name) <= LONGEST_SLUG


def as_slug(name: str) -> str:
    """With room for a prefix and a suffix."""
    return re.sub(r"[^a-z0-9]+", "-", name)[:48].strip("-") or f"x{derive_id(name)[:6]}"
