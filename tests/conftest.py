import os
from contextlib import nullcontext

import pytest
from hypothesis import settings

from tests.support import servers
from tests.support.office import OutsideServers, fetch_embedding_model, running_office

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def outside_servers():
    fetch_embedding_model()
    with (
        _named("WUPHF_TEST_POSTGRES_URL") or servers.postgres() as postgres_url,
        _named("WUPHF_TEST_OPENSEARCH_URL") or servers.opensearch() as opensearch_url,
    ):
        yield OutsideServers(postgres_url, opensearch_url)


def _named(variable):
    """A server that is kept running between runs saves each of them half a minute."""
    return nullcontext(url) if (url := os.environ.get(variable)) else None


@pytest.fixture(scope="session")
def office(outside_servers, tmp_path_factory):
    """An office with no model. Tests share it, so each uses names of its own."""
    with running_office(tmp_path_factory.mktemp("shared") / "home", outside_servers) as running:
        yield running
