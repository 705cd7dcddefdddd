from datetime import time

from wuphf_bus.bus import Bus
from wuphf_bus.consumers import Durable, consume
from wuphf_bus.service import run_service, together
from wuphf_bus.settings import BusSettings
from wuphf_domain.memory.lint import LINTER, RunLint
from wuphf_linter.daily import run_daily
from wuphf_linter.linting import Linting
from wuphf_store.database import open_database

# All who are waiting when a run starts get its report.
RUNS = Durable(LINTER, "jobs.lint.>", RunLint, batch=100)


class LinterSettings(BusSettings):
    postgres_url: str
    lint_cron: time | None = None


async def serve(settings: LinterSettings, bus: Bus) -> None:
    async with open_database(settings.postgres_url) as database:
        await together(consume(bus, RUNS, Linting(bus, database).answer), run_daily(bus, settings.lint_cron))


if __name__ == "__main__":
    run_service(LINTER, LinterSettings, serve)
