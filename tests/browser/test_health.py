from collections.abc import Iterator

import pytest
from playwright.sync_api import Locator, expect

from tests.browser.accessibility import serious_violations
from tests.browser.office_page import OfficePage
from tests.support.named_agents import on_bus
from tests.support.office import Office, OutsideServers, running_office
from tests.support.relay import Relay, relay_to
from wuphf_bus.dead_letters import bury_chore
from wuphf_domain.operations import ChoreDue


@pytest.fixture(scope="module")
def postgres(outside_servers: OutsideServers) -> Iterator[Relay]:
    with relay_to(outside_servers.postgres_url) as relay:
        yield relay


@pytest.fixture(scope="module")
def opensearch(outside_servers: OutsideServers) -> Iterator[Relay]:
    with relay_to(outside_servers.opensearch_url) as relay:
        yield relay


@pytest.fixture(scope="module")
def office(postgres: Relay, opensearch: Relay, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Office]:
    """One of its own, which can be cut off from the servers."""
    home = tmp_path_factory.mktemp("health") / "home"
    with running_office(home, OutsideServers(postgres.url, opensearch.url)) as running:
        yield running


def section(owner: OfficePage, name: str) -> Locator:
    return owner.page.get_by_role("region", name=name)


def test_work_that_waits_is_named_and_failed_jobs_are_settled(owner: OfficePage, office: Office) -> None:
    def fail(source: str) -> str:
        path = office.post("/artifacts", source=source, text=f"The {source} says that Mara uses Vim.")["path"]
        due = ChoreDue(worker="extractor", chore=path)
        on_bus(office, lambda bus: bury_chore(bus, due, "<b>No answer</b>"))
        return str(path)

    retried, dropped = fail("mail"), fail("memo")
    owner.sidebar.get_by_role("link", name="Health").click()
    jobs = section(owner, "Failed jobs").get_by_role("article")
    expect(jobs).to_contain_text(["<b>No answer</b>"] * 2)
    expect(owner.page.get_by_role("link", name="Set up a model")).to_be_visible()
    assert serious_violations(owner.page) == []

    jobs.filter(has_text=retried).get_by_role("button", name="Retry").click()
    jobs.filter(has_text=dropped).get_by_role("button", name="Drop").click()

    expect(section(owner, "Failed jobs")).to_be_hidden()
    expect(section(owner, "Waiting for a model")).to_contain_text("Sources to find facts in 1")


def test_the_screen_opens_while_both_stores_are_down_and_sees_them_return(
    owner: OfficePage, postgres: Relay, opensearch: Relay
) -> None:
    with postgres.cut(), opensearch.cut():
        owner.visit("health")
        expect(section(owner, "Servers").get_by_role("listitem")).to_contain_text(["Up", "Down", "Down"])
        expect(owner.page.get_by_role("note").filter(has_text="Postgres is down")).to_contain_text(
            "logs/postgres.log"
        )
        assert serious_violations(owner.page) == []

    expect(owner.page.get_by_text("Every part is up")).to_be_visible()
