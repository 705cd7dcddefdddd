"""The transports that there are. The broker describes them, and the bridge runs them."""

from typing import Any, Literal

from pydantic import Field

from wuphf_domain.errors import NotFound
from wuphf_domain.office.config import Config
from wuphf_domain.payloads import Value
from wuphf_domain.text import one_line


class TransportKind(Value):
    name: str = Field(description="It starts the names of its settings, and of the people who write by it")
    title: str
    joins: Literal["channel", "member"] = Field(description="What stands at the office's end of a link")
    token_key: str = Field(default="", description="The setting that holds its token")
    address_key: str = Field(default="", description="A setting for its address, if most owners need one")
    remote_label: str = Field(description="What the owner gives to connect")
    set_up: str = Field(default="", description="Where the token comes from")
    how_to_connect: str
    started_by: str = Field(default="", description="A setting that makes it listen before it has a link")

    def settings_in(self, config: Config) -> dict[str, Any]:
        return {key: value for key, value in config if key.startswith(f"{self.name}_")}

    def is_started_by(self, config: Config) -> bool:
        return bool(self.settings_in(config).get(self.started_by))


_KINDS = (
    TransportKind(
        name="telegram",
        title="Telegram",
        joins="channel",
        token_key="telegram_bot_token",
        remote_label="Pairing code",
        set_up="Make a bot with @BotFather in Telegram, which gives you its token.",
        how_to_connect="Add the bot to a group, or send it /start. It answers with a pairing code.",
        started_by="telegram_bot_token",
    ),
    TransportKind(
        name="openclaw",
        title="OpenClaw",
        joins="member",
        token_key="openclaw_token",
        address_key="openclaw_gateway_url",
        remote_label="Session",
        set_up="The token is gateway.auth.token in the gateway's openclaw.json.",
        how_to_connect="Choose a session of the gateway. It becomes a member that can be mentioned.",
        started_by="openclaw_bridges",
    ),
)
TRANSPORTS = {kind.name: kind for kind in _KINDS}


def transport_named(typed: str) -> TransportKind:
    if (kind := TRANSPORTS.get(typed.strip().lower())) is None:
        raise NotFound(f"There is no bridge to '{one_line(typed, 64)}'. There are: {', '.join(TRANSPORTS)}.")
    return kind
