"""Search goes on with what is left, and says so."""

import asyncio
import shutil

import psycopg
import pytest

from tests.support.office import OutsideServers, fetch_embedding_model, running_office
from tests.support.relay import relay_to
from tests.support.repositories import commit_by_hand
from tests.support.waiting import wait_for
from wuphf_retrieval.encoder import Encoder
from wuphf_store.database import open_database

WIKI = {"team/fleet.md": "The van needs new tyres before winter.\n"}
BY_KEYWORD, BY_MEANING = "winter tyres", "vehicle wheels replacement"


def found(office, words):
    reply = office.get("/search", q=words)
    return [hit["path"] for hit in reply["hits"]], " ".join(reply["notices"])


async def left_by_a_sweep(url, vectors):
    async with open_database(url) as database, database.transaction() as connection:
        await vectors.sweep(connection)
        return (await connection.execute(f"SELECT FROM {vectors.table}")).rowcount


@pytest.fixture
def home(tmp_path):
    commit_by_hand(tmp_path / "home" / "wiki", WIKI)
    return tmp_path / "home"


def test_either_store_serves_alone(outside_servers, home):
    with (
        relay_to(outside_servers.postgres_url) as postgres,
        relay_to(outside_servers.opensearch_url) as opensearch,
        running_office(home, OutsideServers(postgres.url, opensearch.url)) as office,
    ):
        with opensearch.cut():
            assert found(office, BY_MEANING) == (
                [*WIKI],
                "Searched without keywords. OpenSearch is not answering.",
            )
            answer = office.get("/wiki/lookup", q="What does the van need?")
            assert ("tyres" in answer["answer_markdown"], "without keywords" in answer["notes"]) == (
                True,
                True,
            )
        with postgres.cut():
            assert found(office, BY_KEYWORD) == (
                [*WIKI],
                "Searched without vectors and links. Postgres is not answering.",
            )
            with opensearch.cut():
                assert office.api.get("/search", params={"q": BY_KEYWORD}).status_code == 503
        office.settle()

        assert found(office, BY_MEANING) == ([*WIKI], "")


def test_a_model_that_is_missing_is_named_and_one_that_is_new_embeds_again(outside_servers, home, tmp_path):
    model = tmp_path / "another model"
    (model / "onnx").mkdir(parents=True)

    def vector_tables():
        with psycopg.connect(servers["WUPHF_POSTGRES_URL"]) as connection:
            return connection.execute("SELECT FROM pg_tables WHERE schemaname = 'wuphf_vectors'").rowcount

    with outside_servers.for_one_office() as servers:
        with running_office(home, None, environment=servers, private_nats=True) as office:
            assert (found(office, BY_MEANING), vector_tables()) == (([*WIKI], ""), 1)

        changed = servers | {"WUPHF_EMBEDDING_MODEL": str(model)}
        with running_office(home, None, environment=changed, private_nats=True) as office:
            paths, notice = found(office, BY_KEYWORD)
            assert (paths, "another model cannot be loaded" in notice) == ([*WIKI], True)
            assert "another model" in office.get("/status")["waiting"]["vectors"]["waiting_for"]

            for name, file in fetch_embedding_model().items():
                draft = shutil.copy(file, tmp_path / "draft")
                if name == "tokenizer.json":
                    draft.write_bytes(draft.read_bytes() + b"\n")
                draft.rename(model / name)

            wait_for(lambda: found(office, BY_MEANING) == ([*WIKI], ""), "search by the new model")
            assert vector_tables() == 2

            office.write("team/fleet.md", "The van is sold.", "replace")
            office.settle()
            vectors = Encoder(str(model), "onnx/model_quantized.onnx", None).vectors
            assert (
                asyncio.run(left_by_a_sweep(servers["WUPHF_POSTGRES_URL"], vectors)),
                vector_tables(),
            ) == (1, 1)


def test_with_the_model_turned_off_search_is_by_keyword_and_says_nothing(outside_servers, home):
    with running_office(home, outside_servers, environment={"WUPHF_EMBEDDING_MODEL": "none"}) as office:
        assert [found(office, words) for words in (BY_KEYWORD, BY_MEANING)] == [([*WIKI], ""), ([], "")]
