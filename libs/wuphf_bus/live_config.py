"""The settings that can change while the office runs. A broker reads their file, and all read them here.

From the weakest: `WUPHF_DEFAULT_<KEY>`, `config.json`, `WUPHF_<KEY>`, a flag, and a change since the start.
"""

from contextlib import suppress
from typing import Any, Self

from wuphf_bus.bus import Bus
from wuphf_bus.flags import defaults, flag_files, flags_of
from wuphf_bus.settings import KeyedSettings
from wuphf_bus.vault import Vault
from wuphf_domain.errors import Unavailable
from wuphf_domain.office.config import Config, Layers, values_in

_LAYERS = "layers"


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
            self._last = (stored, Layers.model_validate_json(stored).under(self._flags, defaults()))
        return self._last[1]

    async def publish(self, from_file: dict[str, Any], changed: frozenset[str] = frozenset()) -> set[str]:
        """The keys that have changed while the office runs."""
        old = await self._layers()
        if (new := old.revised(self._run, from_file, changed)) != old:
            await self._vault.put(_LAYERS, new.model_dump_json())
        # What starts an office later goes by the last flags, and must not go by one that was overruled.
        for file in flag_files(self._home):
            if new.changed & values_in({file.name: "set"}).keys():
                with suppress(OSError):
                    file.write_text("")
        return set(changed) | (old.differences(from_file) if old.run == self._run else set())

    async def is_of_this_run(self) -> bool:
        return await self._vault.get(_LAYERS) is not None and (await self._layers()).run == self._run

    async def _layers(self) -> Layers:
        return Layers.model_validate_json(await self._vault.get(_LAYERS) or "{}")
