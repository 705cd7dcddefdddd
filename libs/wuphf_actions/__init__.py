"""The services through which the office reaches other apps.

Both are called over plain HTTP. One's client is a Node program, and Composio's would more than double the
broker's memory; and here nothing is ever sent again behind the caller's back.
"""

from wuphf_actions.composio import Composio
from wuphf_actions.one import One
from wuphf_actions.provider import ActionProvider
from wuphf_domain.actions.calls import Provider
from wuphf_domain.errors import Invalid
from wuphf_domain.office.config import Config


def provider_for(config: Config, name: Provider | None = None) -> ActionProvider:
    if (chosen := config.acts_through) is None:
        raise Invalid(
            "No provider of actions is set up. Run `wuphf config set one_api_key` or `composio_api_key`."
        )
    if name not in (None, chosen):
        raise Invalid(f"That was made with {name}, and the office now acts through {chosen}.")
    return One(config) if chosen == "one" else Composio(config)
