"""The settings that can change while the office runs. A broker reads their file, and all read them here.

From the weakest: `WUPHF_DEFAULT_<KEY>`, `config.json`, `WUPHF_<KEY>`, a flag, and a change since the start.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from wuphf_bus.bus import Bus
from wuphf_bus.settings import SETTINGS_FOLDER, KeyedSettings
from wuphf_bus.vault import Vault
from wuphf_domain.errors import Invalid, Unavailable
from wuphf_domain.office.config import Config, Layers, checked, values_in

_DEFAULT = "WUPHF_DEFAULT_"
_LAYERS = "layers"


def flags_of(home: Path) -> dict[str, Any]:
    files = {file.name: file.read_text("utf-8") for file in _flag_files(home)}
    return values_in(files) | variables()


def _flag_files(home: Path) -> list[Path]:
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


def _defaults() -> dict[str, Any]:
    """The first word of each, since Compose can only join its alternatives."""
    given = {name: value.split() for name, value in os.environ.items() if name.startswith(_DEFAULT)}
    return values_in({name.removeprefix(_DEFAULT): words[0] for name, words in given.items() if words})


class LiveConfig:
    def __init__(self, vault: Vault, settings: KeyedSettings) -> None:
        self._vault = vault
        self._home, self._run = settings.home, settings.run
        self._flags = flags_of(settings.home)
        self._last: tuple[str | None, Config] = (None, Config())

    @classmethod
    async def open(cls, bus: Bus, settings: KeyedSettings) -> Self:
        return cls(await Vault.open(bus, settings.secret_key, "config"), settings)

    async def current(self) -> Config:
        if (stored := await self._vault.get(_LAYERS)) is None:
            raise Unavailable("No broker has read the settings yet.")
        if stored != self._last[0]:
            self._last = (stored, Layers.model_validate_json(stored).under(self._flags, _defaults()))
        return self._last[1]

    async def publish(self, from_file: dict[str, Any], changed: frozenset[str] = frozenset()) -> set[str]:
        """The keys that have changed while the office runs."""
        old = await self._layers()
        if (new := old.revised(self._run, from_file, changed)) != old:
            await self._vault.put(_LAYERS, new.model_dump_json())
        # What starts an office later goes by the last flags, and must not go by one that was overruled.
        for file in _flag_files(self._home):
            if new.changed & values_in({file.name: "set"}).keys():
                with suppress(OSError):
                    file.write_text("")
        return set(changed) | (old.differences(from_file) if old.run == self._run else set())

    async def is_of_this_run(self) -> bool:
        return await self._vault.get(_LAYERS) is not None and (await self._layers()).run == self._run

    async def _layers(self) -> Layers:
        return Layers.model_validate_json(await self._vault.get(_LAYERS) or "{}")
