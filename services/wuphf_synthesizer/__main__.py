from wuphf_bus.bus import Bus
from wuphf_bus.chores import Worker
from wuphf_bus.consumers import Durable, consume, singly
from wuphf_bus.service import run_service, together
from wuphf_bus.settings import BriefSettings
from wuphf_domain.memory.synthesis import SYNTHESIZER, BriefWanted
from wuphf_store.database import open_database
from wuphf_synthesizer.briefing import Briefing

# Enough for briefs that need no model to share the writer's groups of commits.
_BRIEFS_AT_ONCE = 32
WANTED = Durable(SYNTHESIZER, "jobs.brief.>", BriefWanted, concurrency=4)


class SynthesizerSettings(BriefSettings):
    postgres_url: str


async def serve(settings: SynthesizerSettings, bus: Bus) -> None:
    async with open_database(settings.postgres_url) as database:
        briefing = Briefing(bus, database, settings.entity_brief_threshold)
        await together(
            Worker(bus, briefing, _BRIEFS_AT_ONCE).run(), consume(bus, WANTED, singly(briefing.on_demand))
        )


if __name__ == "__main__":
    run_service(SYNTHESIZER, SynthesizerSettings, serve)
