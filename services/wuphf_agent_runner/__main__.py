import asyncio
from functools import partial

from wuphf_agent_runner.desks import clear_desk
from wuphf_agent_runner.parts import Parts
from wuphf_agent_runner.questions import answer_all
from wuphf_agent_runner.repos import do_repo_job
from wuphf_agent_runner.settings import RunnerSettings
from wuphf_agent_runner.trials import detect_providers, try_provider
from wuphf_bus.aggregates import Aggregates
from wuphf_bus.bus import Bus
from wuphf_bus.consumers import Durable, consume, singly
from wuphf_bus.faults import patiently
from wuphf_bus.grants import Grants
from wuphf_bus.live_config import LiveConfig
from wuphf_bus.requests import answer_questions
from wuphf_bus.seats import Seats
from wuphf_bus.service import run_service, settle_in, together
from wuphf_bus.vault import Vault
from wuphf_bus.wakefulness import wakefulness
from wuphf_domain.memory.models import AskModel
from wuphf_domain.office.desk import TurnDue
from wuphf_domain.office.staffing import MOST_MEMBERS
from wuphf_domain.onboarding.providers import TRIAL_SUBJECT, DetectProviders, TryProvider
from wuphf_domain.operations import CheckModel, ModelState
from wuphf_domain.payloads import Payload
from wuphf_domain.work.coding import REPOS_SUBJECT
from wuphf_providers import choose
from wuphf_store.database import open_database

# The seats are the cap. An item that waits for one costs nothing.
TURNS = Durable("agent-runner", "turns.>", TurnDue, concurrency=2 * MOST_MEMBERS)


async def serve(settings: RunnerSettings, bus: Bus) -> None:
    questions = Durable("questions", "jobs.model.>", AskModel, concurrency=settings.max_concurrent_jobs)
    config = await patiently(partial(LiveConfig.open, bus, settings))

    async def check_model(_: CheckModel) -> ModelState:
        now = await config.current()
        provider = await asyncio.to_thread(choose, now.runtime(now.llm_provider))
        return ModelState(provider=now.llm_provider, problem=await provider.diagnose())

    # Some providers take seconds to import, which the first turn should not wait for.
    first = await patiently(config.current)
    choose(first.runtime(first.llm_provider))
    async with open_database(settings.postgres_url) as database:
        parts = Parts(
            settings=settings,
            bus=bus,
            aggregates=Aggregates(bus),
            database=database,
            config=config,
            vault=await patiently(partial(Vault.open, bus, settings.secret_key)),
            grants=await patiently(partial(Grants.open, bus, settings.secret_key)),
            seats=await patiently(partial(Seats.open, bus)),
        )
        wakefulness()
        settle_in()
        await together(
            consume(bus, TURNS, singly(partial(clear_desk, parts))),
            consume(bus, questions, partial(answer_all, parts)),
            answer_questions(bus, CheckModel().subject, CheckModel, check_model),
            answer_questions(
                bus, DetectProviders().subject, DetectProviders, partial(detect_providers, parts)
            ),
            answer_questions(bus, TRIAL_SUBJECT, TryProvider, partial(try_provider, parts)),
            answer_questions(bus, REPOS_SUBJECT, Payload, partial(do_repo_job, parts)),
        )


if __name__ == "__main__":
    run_service("agent-runner", RunnerSettings, serve)
