import pytest

from tests.support.team import scripted_team


@pytest.fixture(scope="package")
def shared_team(outside_servers, tmp_path_factory):
    home = tmp_path_factory.mktemp("team") / "home"
    with scripted_team(home, outside_servers, environment={"UNRELATED_SECRET": "of the runner"}) as running:
        yield running


@pytest.fixture
def team(shared_team):
    """The starter pack, on default settings. Its agents say nothing until a test gives them a script."""
    shared_team.follows(lambda _: [])
    yield shared_team
    for task in shared_team.office.get("/tasks")["tasks"]:
        shared_team.move(task["id"], "cancel")
    shared_team.office.post("/cancel")
    shared_team.office.post("/resume")
    shared_team.office.settle()


@pytest.fixture
def office(team):
    return team.office


@pytest.fixture
def room(office):
    return office.new_channel()
