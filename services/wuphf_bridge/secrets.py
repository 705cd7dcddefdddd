"""The secrets that the office holds, so that none of them leaves it in a message."""

from pydantic import SecretStr

from wuphf_bridge.office import Parts


async def known_secrets(parts: Parts) -> list[str]:
    settings = [value for _, value in await parts.config.current() if isinstance(value, SecretStr)]
    stored = [await parts.vault.get(name) for name in await parts.vault.names()]
    return [*(each.get_secret_value() for each in settings), *filter(None, stored)]
