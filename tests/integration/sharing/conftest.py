import pytest

from tests.support.guests import Visitor, cloudflare
from tests.support.office import unique
from tests.support.team import scripted_team


@pytest.fixture(scope="package")
def edge(tmp_path_factory):
    with cloudflare(tmp_path_factory.mktemp("cloudflare")) as stand_in:
        yield stand_in


@pytest.fixture(scope="package")
def sharing_team(outside_servers, tmp_path_factory, edge):
    home = tmp_path_factory.mktemp("sharing") / "home"
    environment = edge.environment | {"WUPHF_ALLOWED_HOSTS": "office.test"}
    with scripted_team(home, outside_servers, environment=environment) as running:
        yield running


@pytest.fixture
def team(sharing_team):
    sharing_team.follows(lambda _: [])
    yield sharing_team
    for task in sharing_team.office.get("/tasks")["tasks"]:
        sharing_team.move(task["id"], "cancel")
    sharing_team.office.post("/cancel")
    sharing_team.office.settle()


@pytest.fixture
def office(team):
    return team.office


@pytest.fixture
def room(office):
    return office.new_channel()


@pytest.fixture
def guest(office):
    return Visitor.joined(office, unique("Ana "))


@pytest.fixture
def member(office):
    visitor = Visitor.joined(office, unique("Bo "))
    office.post(f"/guests/{visitor.slug}", role="member")
    visitor.actor = f"member:{visitor.slug}"
    return visitor
