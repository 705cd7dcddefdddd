from pydantic import PositiveFloat, PositiveInt, SecretStr

from wuphf_bus.settings import BusSettings
from wuphf_providers.settings import ProviderSettings


class RunnerSettings(BusSettings, ProviderSettings):
    postgres_url: str
    secret_key: SecretStr
    web_url: str
    max_concurrent_agents: PositiveInt = 4
    # In seconds.
    turn_timeout: PositiveFloat = 600
