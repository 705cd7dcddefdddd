"""Taking the office's secrets out of a text that crosses a link."""

from wuphf_bus.bus import Bus
from wuphf_bus.live_config import LiveConfig
from wuphf_bus.vault import Vault
from wuphf_domain.bridges.crossing import without_secrets


class Screen:
    def __init__(self, bus: Bus, config: LiveConfig, vault: Vault) -> None:
        self._bus = bus
        self._config = config
        self._vault = vault
        self._stored: tuple[int, dict[str, str]] = (0, {})

    async def cleared(self, text: str) -> str:
        # Reading every secret is too much for each message.
        if (head := await self._bus.head("KV_secrets")) != self._stored[0]:
            self._stored = (head, await self._vault.all())
        return without_secrets(text, await self._config.current(), self._stored[1])
