"""The addresses under which the office's actors sign commits."""

import re

from wuphf_domain.office.roster import OWNER

UNNAMED_PERSON = "human"
_OFFICE_ADDRESS = re.compile(r"((?:[a-z]+\+)?[a-z0-9][a-z0-9-]{0,63})@wuphf\.local")


def address_of(actor: str) -> str:
    return f"{actor.replace(':', '+')}@wuphf.local"


def actor_of(email: str) -> str:
    address = _OFFICE_ADDRESS.fullmatch(email)
    return address[1].replace("+", ":") if address and address[1] != UNNAMED_PERSON else OWNER
