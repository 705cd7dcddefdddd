from pydantic import Field, PositiveFloat, PositiveInt, SecretStr

from wuphf_bus.settings import BusSettings
from wuphf_providers.settings import ProviderSettings


class RunnerSettings(BusSettings, ProviderSettings):
    postgres_url: str
    secret_key: SecretStr
    web_url: str
    max_concurrent_agents: PositiveInt = 4
    # Questions of the extractor, the synthesizer and the linter. They take no agent's place.
    max_concurrent_jobs: PositiveInt = 2
    # For passages from the wiki in each turn's packet; 0 for none.
    turn_context_tokens: int = Field(default=500, ge=0, le=4000)
    # In seconds.
    turn_timeout: PositiveFloat = 600
