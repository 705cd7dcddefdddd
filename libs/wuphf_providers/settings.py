from typing import Literal

from pydantic import PositiveInt, SecretStr

from wuphf_bus.settings import Settings


class ProviderSettings(Settings):
    provider: Literal["claude-code", "ollama", "none"] = "claude-code"
    # Model requests in one turn.
    max_steps: PositiveInt = 15
    claude_model: str = "sonnet"
    ollama_base_url: str = "http://127.0.0.1:11434/v1"
    ollama_model: str = "qwen2.5-coder:7b-instruct-q4_K_M"
    ollama_api_key: SecretStr | None = None
