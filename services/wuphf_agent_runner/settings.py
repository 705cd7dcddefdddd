from pydantic import PositiveFloat, PositiveInt, SecretStr

from wuphf_bus.settings import BusSettings
from wuphf_providers.settings import ProviderSettings


class RunnerSettings(BusSettings, ProviderSettings):
    postgres_url: str
    secret_key: SecretStr
    web_url: str
    max_concurrent_agents: PositiveInt = 4
    # Questions of the extractor, the synthesizer and the linter. They take no agent's place.
    max_concurrent_jobs: PositiveInt = 2
    # In seconds.
    turn_timeout: PositiveFloat = 600
