from wuphf_bus.bus import Bus
from wuphf_bus.settings import WikiSettings
from wuphf_git.checkout import Checkout


async def keep_mirror(settings: WikiSettings, bus: Bus, checkout: Checkout) -> None: ...
