from wuphf_bridge.lease import as_the_only_copy
from wuphf_bridge.office import Parts
from wuphf_bridge.switchboard import Switchboard
from wuphf_bus.bus import Bus
from wuphf_bus.faults import patiently
from wuphf_bus.service import run_service
from wuphf_bus.settings import KeyedSettings
from wuphf_domain.bridges.links import BRIDGE


async def serve(settings: KeyedSettings, bus: Bus) -> None:
    parts = await patiently(lambda: Parts.open(bus, settings))
    await as_the_only_copy(bus, lambda: Switchboard(parts).run())


if __name__ == "__main__":
    run_service(BRIDGE, KeyedSettings, serve)
