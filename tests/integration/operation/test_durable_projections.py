"""A position stands for all that was written before it, so a store must keep what it has acknowledged."""

import os
import signal
from contextlib import suppress

import psycopg
import pytest

from tests.support import servers
from tests.support.waiting import PATIENCE, wait_for
from wuphf_bus.faults import patiently
from wuphf_cli.servers.postgres import POSTGRES
from wuphf_domain.retrieval.entries import file_entries
from wuphf_retrieval.indexing import IndexWriter
from wuphf_retrieval.layout import document_of
from wuphf_retrieval.server import open_index
from wuphf_store.database import open_for_projecting


@pytest.fixture
def hasty_postgres():
    """Left to itself, it acknowledges at once and writes its log late."""
    with servers.private(POSTGRES, servers.greet_postgres) as url:
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute("CREATE TABLE steps (number int)")
            connection.execute("ALTER SYSTEM SET synchronous_commit = off")
            connection.execute("ALTER SYSTEM SET wal_writer_delay = '10s'")
            connection.execute("SELECT pg_reload_conf()")
        yield url


def crash(url):
    """When one of its processes is killed, Postgres ends the others and recovers from its log."""

    def has_ended(witness):
        with suppress(psycopg.OperationalError):
            witness.execute("SELECT")
        return witness.closed

    with psycopg.connect(url, autocommit=True) as victim, psycopg.connect(url, autocommit=True) as witness:
        os.kill(victim.info.backend_pid, signal.SIGKILL)
        wait_for(lambda: has_ended(witness), "crash")


async def test_postgres_keeps_each_step_through_a_crash(hasty_postgres):
    async def count_steps():
        return await rows.read("SELECT count(*) FROM steps", {})

    async with open_for_projecting(hasty_postgres) as rows:
        for number in range(20):
            async with rows.transaction() as connection:
                await connection.execute("INSERT INTO steps VALUES (%s)", [number])

        crash(hasty_postgres)

        assert await patiently(count_steps, PATIENCE) == [(20,)]


async def test_opensearch_has_each_step_on_disk_when_it_answers(outside_servers):
    with outside_servers.for_one_office() as own:
        async with open_index(own["WUPHF_OPENSEARCH_URL"], own["WUPHF_SEARCH_INDEX"]) as index:
            writer = await IndexWriter.prepare(index)
            for number in range(3):
                (entry,) = file_entries(f"team/{number}.md", "page", "The van needs new tyres.\n")
                await writer.change({str(entry.id): document_of(entry)})

                found = await index.client.indices.stats(index=index.name, params={"level": "shards"})
                (stats,) = found["indices"].values()
                # The checkpoint that it reports is the last operation that was synced.
                assert {copy["seq_no"]["local_checkpoint"] for copy in stats["shards"]["0"]} == {number}
