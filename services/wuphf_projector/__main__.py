from wuphf_bus.bus import Bus
from wuphf_bus.requests import answer_questions
from wuphf_bus.service import run_service, settle_in, together
from wuphf_bus.settings import ProjectionSettings, WikiSettings
from wuphf_bus.standing_by import wait_to_be_the_only
from wuphf_domain.operations import VECTORS, AskBacklog, AskRebuild, Done, Rebuild, RebuildProgress
from wuphf_projector.authorship import answer_about_authors
from wuphf_projector.keeper import Keeper
from wuphf_projector.projection import Passages, Rows
from wuphf_projector.vectors import VectorKeeper
from wuphf_retrieval.embedding import Embedding
from wuphf_retrieval.indexing import draft_of
from wuphf_retrieval.server import open_index
from wuphf_store.database import open_for_projecting
from wuphf_store.schema import DRAFT_SCHEMA


class ProjectorSettings(WikiSettings, ProjectionSettings):
    pass


async def serve(settings: ProjectorSettings, bus: Bus) -> None:
    url, wiki = settings.postgres_url, settings.wiki
    await wait_to_be_the_only("projector", wiki)
    async with (
        open_for_projecting(url) as database,
        open_for_projecting(url, DRAFT_SCHEMA) as draft,
        open_index(settings.opensearch_url, settings.search_index, settings.ca_file) as index,
    ):
        vectors = VectorKeeper(database, Embedding(settings))
        keepers = (
            Keeper(bus, wiki, Rows(database, url, on_entries=vectors.wake), Rows(draft, url)),
            Keeper(bus, wiki, Passages(index), Passages(draft_of(index))),
        )

        async def rebuild(_: Rebuild) -> Done:
            await together(*(keeper.rebuild() for keeper in keepers))
            return Done()

        async def progress(_: AskRebuild) -> RebuildProgress:
            return RebuildProgress.of_all([keeper.progress for keeper in keepers])

        settle_in()
        await together(
            *(keeper.run() for keeper in keepers),
            answer_questions(bus, Rebuild().subject, Rebuild, rebuild),
            answer_questions(bus, AskRebuild().subject, AskRebuild, progress),
            answer_questions(bus, AskBacklog(worker=VECTORS).subject, AskBacklog, vectors.backlog),
            vectors.run(),
            answer_about_authors(bus, wiki),
        )


if __name__ == "__main__":
    run_service("projector", ProjectorSettings, serve)
