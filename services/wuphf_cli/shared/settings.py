from pydantic import NonNegativeFloat, PositiveFloat

from wuphf_bus.settings import Settings
from wuphf_cli.choices import Provider


class SharedSettings(Settings):
    # Unless the environment names one, that of the home's last office: its text goes to no other model.
    provider: Provider = Provider.CLAUDE_CODE
    idle_seconds: PositiveFloat = 1800
    # With the 35 s for which the broker waits for a server, under the minute that clients give a call.
    start_wait_seconds: NonNegativeFloat = 20
