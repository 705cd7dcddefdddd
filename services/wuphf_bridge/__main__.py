from wuphf_bridge.lease import as_the_only_copy
from wuphf_bridge.notes import Notes
from wuphf_bridge.office import Parts
from wuphf_bridge.switchboard import Switchboard
from wuphf_bus.aggregates import Aggregates
from wuphf_bus.bus import Bus
from wuphf_bus.connections import Connections
from wuphf_bus.faults import patiently
from wuphf_bus.live_config import LiveConfig
from wuphf_bus.service import run_service
from wuphf_bus.settings import KeyedSettings
from wuphf_bus.vault import Vault
from wuphf_domain.bridges.links import BRIDGE


async def serve(settings: KeyedSettings, bus: Bus) -> None:
    parts = Parts(
        bus=bus,
        aggregates=Aggregates(bus),
        config=await patiently(lambda: LiveConfig.open(bus, settings)),
        vault=await patiently(lambda: Vault.open(bus, settings.secret_key)),
        connections=await patiently(lambda: Connections.open(bus)),
        notes=await patiently(lambda: Notes.open(bus)),
        settings=settings,
    )
    await as_the_only_copy(bus, lambda: Switchboard(parts).run())


if __name__ == "__main__":
    run_service(BRIDGE, KeyedSettings, serve)
