from functools import partial

from wuphf_bus.bus import Bus
from wuphf_bus.chores import keep_up
from wuphf_bus.faults import patiently
from wuphf_bus.live_config import LiveConfig
from wuphf_bus.rounds import Rounds
from wuphf_bus.service import run_service, together
from wuphf_bus.settings import KeyedSettings
from wuphf_domain.learning.scanning import SCANNER
from wuphf_skill_scanner.scanning import Scanning
from wuphf_store.database import open_database


class ScannerSettings(KeyedSettings):
    postgres_url: str


async def serve(settings: ScannerSettings, bus: Bus) -> None:
    config = await patiently(partial(LiveConfig.open, bus, settings))
    async with open_database(settings.postgres_url) as database:
        rounds = Rounds(bus, config, SCANNER, Scanning(bus, database))
        await together(keep_up(bus, rounds.worker), rounds.take_demands())


if __name__ == "__main__":
    run_service(SCANNER, ScannerSettings, serve)
