from pydantic import NonNegativeFloat, PositiveFloat

from wuphf_bus.settings import Settings
from wuphf_domain.office.packs import NO_PACK


class SharedSettings(Settings):
    # Only for an office that is to be thrown away.
    shared_pack: str = NO_PACK
    idle_seconds: PositiveFloat = 1800
    # With the 35 s for which the broker waits for a server, under the minute that clients give a call.
    start_wait_seconds: NonNegativeFloat = 20
