from pydantic import Field

from wuphf_bus.bus import Bus
from wuphf_bus.chores import Worker, keep_up
from wuphf_bus.service import run_service
from wuphf_bus.settings import BusSettings
from wuphf_domain.memory.extraction import CHUNK_CHARACTERS, EXTRACTOR
from wuphf_extractor.reading import Reading
from wuphf_store.database import open_database

_SOURCES_AT_ONCE = 4


class ExtractorSettings(BusSettings):
    postgres_url: str
    # The characters of a source that a model is given at a time.
    extraction_chunk: int = Field(default=CHUNK_CHARACTERS, ge=200, le=50_000)


async def serve(settings: ExtractorSettings, bus: Bus) -> None:
    async with open_database(settings.postgres_url) as database:
        await keep_up(bus, Worker(bus, Reading(bus, database, settings.extraction_chunk), _SOURCES_AT_ONCE))


if __name__ == "__main__":
    run_service(EXTRACTOR, ExtractorSettings, serve)
