from functools import partial

from wuphf_bus.bus import Bus
from wuphf_bus.chores import Worker, keep_up
from wuphf_bus.consumers import Durable, consume, singly
from wuphf_bus.faults import patiently
from wuphf_bus.live_config import LiveConfig
from wuphf_bus.rounds import Rounds
from wuphf_bus.service import run_service, together
from wuphf_bus.settings import BriefSettings, KeyedSettings
from wuphf_domain.learning.insights import CONSOLIDATION, WEEDING
from wuphf_domain.learning.lessons import LESSONS
from wuphf_domain.memory.synthesis import SYNTHESIZER, BriefWanted
from wuphf_store.database import open_database
from wuphf_synthesizer.briefing import Briefing
from wuphf_synthesizer.consolidating import Consolidating, Weeding
from wuphf_synthesizer.teaching import Teaching

# Enough for briefs that need no model to share the writer's groups of commits.
_BRIEFS_AT_ONCE = 32
WANTED = Durable(SYNTHESIZER, "jobs.brief.>", BriefWanted, concurrency=4)


class SynthesizerSettings(BriefSettings, KeyedSettings):
    postgres_url: str


async def serve(settings: SynthesizerSettings, bus: Bus) -> None:
    config = await patiently(partial(LiveConfig.open, bus, settings))
    async with open_database(settings.postgres_url) as database:
        briefing = Briefing(bus, database, settings.entity_brief_threshold)
        rounds = Rounds(bus, config, CONSOLIDATION, Consolidating(bus, database))
        workers = (
            Worker(bus, briefing, _BRIEFS_AT_ONCE),
            Worker(bus, Teaching(bus, config), name=LESSONS),
            Worker(bus, Weeding(bus), name=WEEDING),
            rounds.worker,
        )
        await together(
            keep_up(bus, *workers), consume(bus, WANTED, singly(briefing.on_demand)), rounds.take_demands()
        )


if __name__ == "__main__":
    run_service(SYNTHESIZER, SynthesizerSettings, serve)
