from wuphf_bus.bus import Bus
from wuphf_bus.requests import answer_questions
from wuphf_bus.service import run_service, settle_in, together
from wuphf_bus.settings import ProjectionSettings, WikiSettings
from wuphf_domain.operations import VECTORS, AskBacklog, Done, Rebuild
from wuphf_projector.authorship import answer_about_authors
from wuphf_projector.catching_up import keep_current
from wuphf_projector.projection import Passages, Projection, Rows
from wuphf_projector.vectors import VectorKeeper
from wuphf_retrieval.embedding import Embedding
from wuphf_retrieval.server import open_index
from wuphf_store.database import open_database


class ProjectorSettings(WikiSettings, ProjectionSettings):
    pass


async def serve(settings: ProjectorSettings, bus: Bus) -> None:
    async with (
        open_database(settings.postgres_url) as database,
        open_index(settings.opensearch_url, settings.search_index) as index,
    ):
        vectors = VectorKeeper(database, Embedding(settings))
        rows = Rows(database, settings.postgres_url, on_entries=vectors.wake)
        projections: list[Projection] = [Passages(index), rows]

        async def rebuild(_: Rebuild) -> Done:
            for projection in projections:
                await projection.drop()
            return Done()

        settle_in()
        await together(
            answer_questions(bus, Rebuild().subject, Rebuild, rebuild),
            answer_questions(bus, AskBacklog(worker=VECTORS).subject, AskBacklog, vectors.backlog),
            vectors.run(),
            answer_about_authors(bus, settings.wiki),
            *(keep_current(bus, settings.wiki, projection) for projection in projections),
        )


if __name__ == "__main__":
    run_service("projector", ProjectorSettings, serve)
