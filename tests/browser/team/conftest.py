import pytest

from tests.support.reading_model import reads, retells
from tests.support.team import scripted_team


@pytest.fixture(scope="package")
def web_team(outside_servers, tmp_path_factory):
    with scripted_team(tmp_path_factory.mktemp("web") / "home", outside_servers) as running:
        yield running


@pytest.fixture(scope="package")
def office(web_team):
    return web_team.office


@pytest.fixture
def team(web_team):
    """Its agents say nothing until a test gives them a script."""
    web_team.follows(lambda _: [])
    web_team.model.answering = {"extractor": reads, "synthesizer": retells}
    yield web_team
    web_team.office.settle()
