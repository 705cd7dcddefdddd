from wuphf_broker.actions.running import run_actions
from wuphf_broker.actions.watching import watch_provider
from wuphf_broker.api.app import create_app
from wuphf_broker.api.meter import Meter
from wuphf_broker.api.server import listen, serve_broker_port, serve_http
from wuphf_broker.api.use import NoteUse
from wuphf_broker.authority import Authority
from wuphf_broker.back_pressure import ChatBacklog
from wuphf_broker.chat import Chat
from wuphf_broker.commands.running import obey_slow_commands
from wuphf_broker.health import HealthCheck
from wuphf_broker.housekeeping import keep_house
from wuphf_broker.mcp.endpoint import Endpoint
from wuphf_broker.memory import OfficeMemory
from wuphf_broker.onboarding.scanning import run_scans
from wuphf_broker.opening import open_office
from wuphf_broker.other_memories.tending import tend_other_memory
from wuphf_broker.parts import Parts
from wuphf_broker.searching import Search
from wuphf_broker.settings import BrokerSettings
from wuphf_broker.sharing.gates import Gates
from wuphf_broker.sharing.guests import Guests
from wuphf_broker.skills import announce_skills
from wuphf_broker.team.configuring import follow_config_file
from wuphf_broker.team.following import follow_work, keep_finished_tasks
from wuphf_broker.waking import wake_agents
from wuphf_broker.wiki import Wiki
from wuphf_bus.aggregates import Aggregates
from wuphf_bus.bus import Bus
from wuphf_bus.clients import ClientTokens, Sessions
from wuphf_bus.connections import Connections
from wuphf_bus.faults import patiently
from wuphf_bus.grants import Grants
from wuphf_bus.library import RemoteLibrary
from wuphf_bus.live_config import LiveConfig
from wuphf_bus.requests import answer_questions
from wuphf_bus.service import notify, run_service, settle_in, together
from wuphf_bus.vault import Vault
from wuphf_domain.answers.context import CONTEXT_SUBJECT, AskContext
from wuphf_domain.office.steps import MCP_PATH
from wuphf_domain.throttle import Throttle
from wuphf_retrieval.embedding import Embedding
from wuphf_retrieval.retriever import Retriever
from wuphf_retrieval.server import open_index
from wuphf_store.database import open_database, open_for_search


async def serve(settings: BrokerSettings, bus: Bus) -> None:
    token, aggregates = settings.owner_token(), Aggregates(bus)
    config = await patiently(lambda: LiveConfig.open(bus, settings))
    await patiently(lambda: open_office(bus, aggregates, config, settings.home))
    vault = await patiently(lambda: Vault.open(bus, settings.secret_key))
    grants = await patiently(lambda: Grants.open(bus, settings.secret_key))
    clients = await patiently(lambda: ClientTokens.open(bus, settings.secret_key))
    sessions = await patiently(lambda: Sessions.open(bus))
    connections = await patiently(lambda: Connections.open(bus))
    async with (
        open_database(settings.postgres_url) as database,
        open_for_search(settings.postgres_url) as passages,
        open_index(settings.opensearch_url, settings.search_index, settings.ca_file) as index,
    ):
        throttle = Throttle(settings.requests_per_second, settings.requests_at_once)
        app, wiki = create_app(settings.hosts, throttle), Wiki(bus, database)
        app.add_middleware(Meter, drain=bus.drain)
        embedding = Embedding(settings)
        if settings.use_file:
            app.add_middleware(NoteUse, file=settings.use_file)
        app.state.parts = parts = Parts(
            bus=bus,
            database=database,
            aggregates=aggregates,
            authority=Authority(token, grants, clients, aggregates, settings.metrics_token),
            guests=Guests(aggregates, settings.secret_key),
            gates=Gates(app, bus.drain, connections, settings.home, settings.web_port),
            chat=Chat(bus, aggregates, database, ChatBacklog(bus, settings.chat_backlog)),
            wiki=wiki,
            library=RemoteLibrary(bus),
            search=Search(wiki, database, index, Retriever(index, passages, embedding)),
            memory=OfficeMemory(bus, wiki, settings.entity_brief_threshold),
            health=HealthCheck(bus, aggregates, database, index, embedding, connections),
            config=config,
            vault=vault,
            connections=connections,
            home=settings.home,
            lookup_seconds=settings.lookup_seconds,
        )
        mcp = Endpoint(parts, sessions)
        # Only POST: with no sessions, there is nothing to stream on a GET.
        app.add_route(MCP_PATH, mcp, methods=["POST"], include_in_schema=False)  # type: ignore[arg-type]
        listener = listen(settings.web_host, settings.web_port)
        if settings.announce_url:
            notify(f"The office is open: {settings.announce_url}/#token={token}")
        settle_in()
        async with mcp.run():
            await together(
                serve_http(app, listener, bus.drain),
                parts.gates.keep(parts.guests),
                serve_broker_port(app, settings.broker_port, bus.drain),
                embedding.load(),
                wake_agents(parts),
                obey_slow_commands(parts),
                follow_work(parts),
                keep_finished_tasks(parts),
                run_actions(parts),
                watch_provider(parts),
                announce_skills(parts),
                tend_other_memory(parts),
                run_scans(parts),
                follow_config_file(parts),
                answer_questions(bus, CONTEXT_SUBJECT, AskContext, parts.search.context_for_turn),
                keep_house(parts),
            )


if __name__ == "__main__":
    run_service("broker", BrokerSettings, serve)
