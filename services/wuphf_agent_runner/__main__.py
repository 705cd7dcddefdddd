from wuphf_agent_runner.questions import Questions
from wuphf_agent_runner.settings import RunnerSettings
from wuphf_agent_runner.turns import Runner
from wuphf_bus.bus import Bus
from wuphf_bus.consumers import Durable, consume, singly
from wuphf_bus.faults import patiently
from wuphf_bus.grants import Grants
from wuphf_bus.requests import answer_questions
from wuphf_bus.service import run_service, together
from wuphf_domain.memory.models import AskModel
from wuphf_domain.office.desk import TurnDue
from wuphf_domain.operations import CheckModel, ModelState
from wuphf_providers import choose
from wuphf_store.database import open_database


async def serve(settings: RunnerSettings, bus: Bus) -> None:
    turns = Durable("agent-runner", "turns.>", TurnDue, concurrency=settings.max_concurrent_agents)
    questions = Durable("questions", "jobs.model.>", AskModel, concurrency=settings.max_concurrent_jobs)
    provider = choose(settings)
    grants = await patiently(lambda: Grants.open(bus, settings.secret_key))

    async def check_model(_: CheckModel) -> ModelState:
        return ModelState(provider=settings.provider, problem=await provider.diagnose())

    async with open_database(settings.postgres_url) as database:
        runner = Runner(settings, bus, database, grants, provider)
        await together(
            consume(bus, turns, singly(runner.clear_desk)),
            consume(bus, questions, Questions(bus, provider, settings.turn_timeout).answer),
            answer_questions(bus, CheckModel().subject, CheckModel, check_model),
        )


if __name__ == "__main__":
    run_service("agent-runner", RunnerSettings, serve)
