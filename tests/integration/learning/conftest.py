import pytest

from tests.support.hubs import GitHub
from tests.support.team import scripted_team


@pytest.fixture(scope="package")
def learning_team(outside_servers, tmp_path_factory):
    with scripted_team(tmp_path_factory.mktemp("learning") / "home", outside_servers) as running:
        running.office.post("/config", skill_scan_cooldown_minutes=0, consolidation_cooldown_minutes=0)
        yield running


@pytest.fixture
def team(learning_team):
    """Its agents say nothing, and its model finds nothing, until a test gives them a script."""
    learning_team.follows(lambda _: [])
    learning_team.model.answering, learning_team.model.questions = {}, []
    yield learning_team
    learning_team.office.settle()


@pytest.fixture
def office(team):
    return team.office


@pytest.fixture
def room(office):
    return office.new_channel()


@pytest.fixture
def github(office, tmp_path):
    with GitHub(tmp_path / "github").used_by(office) as hubs:
        yield hubs
