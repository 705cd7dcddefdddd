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
            secrets = {name: await self._vault.get(name) for name in await self._vault.names()}
            self._stored = (head, {name: secret for name, secret in secrets.items() if secret})
        return without_secrets(text, await self._config.current(), self._stored[1])
