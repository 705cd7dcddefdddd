"""The part of the config that is given at the start, in flags and variables."""

import os
from pathlib import Path
from typing import Any

from wuphf_bus.settings import SETTINGS_FOLDER
from wuphf_domain.errors import Invalid
from wuphf_domain.office.config import checked, values_in

_DEFAULT = "WUPHF_DEFAULT_"


def flags_of(home: Path) -> dict[str, Any]:
    files = {file.name: file.read_text("utf-8") for file in flag_files(home)}
    return values_in(files) | variables()


def flag_files(home: Path) -> list[Path]:
    return list((home / SETTINGS_FOLDER).glob("wuphf_*"))


def variables() -> dict[str, Any]:
    ours = {name: value for name, value in os.environ.items() if name.startswith("WUPHF_")}
    found = values_in({"openclaw_token": os.environ.get("OPENCLAW_GATEWAY_TOKEN")}) | values_in(ours)
    makers_own = {"one_api_key": "ONE_SECRET", "composio_api_key": "COMPOSIO_API_KEY"}
    found = values_in({key: os.environ.get(name) for key, name in makers_own.items()}) | found
    try:
        checked(found)
    except Invalid as error:
        key, _, cause = error.message.partition(":")
        raise Invalid(f"The setting WUPHF_{key.upper()}:{cause}") from None
    return found


def defaults() -> dict[str, Any]:
    """The first word of each, since Compose can only join its alternatives."""
    given = {name: value.split() for name, value in os.environ.items() if name.startswith(_DEFAULT)}
    return values_in({name.removeprefix(_DEFAULT): words[0] for name, words in given.items() if words})
