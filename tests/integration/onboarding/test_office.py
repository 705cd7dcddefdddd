"""One new office is set up here, so the test that needs it unused comes first."""

import json
import re
from urllib.parse import unquote

import pytest

from tests.support.office import unique
from tests.support.scripted_model import Fail, Hold, Say
from tests.support.sites import ROASTERY, local_site
from tests.support.team import scripted_team
from tests.support.waiting import PATIENCE

COMPANY, OWNER, PRODUCT = (f"team/about/{name}.md" for name in ("company", "owner", "product"))
ROASTS = "We roast coffee for small offices in Lisbon."


@pytest.fixture(scope="module")
def team(outside_servers, tmp_path_factory):
    with scripted_team(tmp_path_factory.mktemp("new") / "home", outside_servers) as running:
        running.follows(lambda _: [])
        running.office.post("/config", company_name="Tern Coffee", owner_name="Mara Quill")
        yield running


@pytest.fixture
def office(team):
    team.model.answering.clear()
    return team.office


@pytest.fixture(scope="module")
def site(team):
    with local_site() as running, team.configured(fetch_allowed_hosts=running.host):
        running.pages |= ROASTERY
        yield running


def scanned(office, **asked):
    office.post("/onboarding/scan", **asked)
    office.settle()
    return office.get("/onboarding/scan")["scan"]


def claims_on(office, path):
    """Once every claim's citation has been followed to a line that holds its quote."""
    page = (office.wiki / path).read_text()
    claims = re.findall(r"^- (.*)\[\^\d+\]$", page, re.MULTILINE)
    notes = re.findall(r"^\[\^\d+\]: “(.*)” \[.*\]\(\.\./\.\./(.*)#L(\d+)\)\.$", page, re.MULTILINE)
    assert len(notes) == len(claims) == page.count("\n- ")
    for quote, source, line in notes:
        assert quote in (office.wiki / unquote(source)).read_text().splitlines()[int(line) - 1]
    return claims


def summary(*pairs):
    claims = [{"page": "about", "source": 1, "quote": quote, "text": text} for quote, text in pairs]
    return Say(json.dumps({"claims": claims}))


def test_a_pack_replaces_an_unused_team_and_joins_one_that_is_in_use(office):
    def slugs():
        return {member["slug"] for member in office.get("/office-members")["members"]}

    packs = {
        pack["name"]: {each["slug"] for each in pack["members"]} for pack in office.get("/packs")["packs"]
    }
    assert office.api.post("/packs/choose", json={"name": "no-such"}).is_client_error

    assert office.post("/packs/choose", name="coding-team")["current"] == "coding-team"

    assert slugs() == packs["coding-team"]
    assert "dm-gtm" not in [channel["slug"] for channel in office.get("/channels")["channels"]]
    assert office.get("/onboarding") == {"is_due": True, "main_channel": "general"}

    office.ask("general", "Hello")

    assert not office.get("/onboarding")["is_due"]
    assert not office.post("/packs/choose", name="starter")["replaces_team"]
    assert slugs() == packs["coding-team"] | packs["starter"]


def test_a_provider_is_tested_with_one_question_and_a_refusal_shows_no_key(team, office):
    [offer] = [each for each in office.get("/providers")["providers"] if each["kind"] == "ollama"]
    assert (offer["is_detected"], offer["base_url"]) == (True, f"{team.model.url}/v1")

    assert office.post("/providers/test", kind="ollama")["problem"] is None
    assert len(team.model.asked_by("provider-test")) == 1

    team.model.answering["provider-test"] = lambda _: Fail(400, "dummy-key is not known")
    with team.configured(**{offer["settings"]["api_key"]: "dummy-key"}):
        problem = office.post("/providers/test", kind="ollama")["problem"]
    assert ("is not known" in problem, "dummy-key" in problem) == (True, False)


def test_with_no_model_a_site_a_file_and_the_answers_become_cited_pages(team, office, site):
    notes = b"Forty offices have bought from us since the spring.\n"
    [file] = office.api.post("/ingest", params={"name": "notes.txt"}, content=notes).json()["artifacts"]

    with team.configured(background_provider="none"):
        scan = scanned(office, website=site.url, files=[file["path"]])

    assert (scan["stage"], scan["remark"]) == ("done", "The office has no model.")
    assert claims_on(office, COMPANY) == ["Company: Tern Coffee", ROASTS, notes.decode().strip()]
    assert "Mara Quill founded" in claims_on(office, OWNER)[1]
    assert claims_on(office, PRODUCT) == ["The office box costs €49 a month."]
    assert PRODUCT in [hit["path"] for hit in office.search("office box", type="page")]


def test_a_models_summary_is_kept_only_where_a_source_bears_it_out(team, office, site):
    said, invented = "Tern Coffee roasts coffee for small offices in Lisbon.", "We have won nine prizes."
    team.model.answering["onboarding"] = lambda _: summary((ROASTS, said), (invented, invented))

    scan = scanned(office, website=site.url)

    assert (scan["dropped_claims"], scan["remark"]) == (1, None)
    assert claims_on(office, COMPANY) == ["Company: Tern Coffee", said]


def test_a_model_that_fails_leaves_the_quotes_and_says_why(team, office, site):
    team.model.answering["onboarding"] = lambda _: Fail(400, "out of beans")

    assert "out of beans" in scanned(office, website=site.url)["remark"]
    assert ROASTS in claims_on(office, COMPANY)


def test_a_scan_outlives_its_broker_and_a_repeated_request_reads_nothing_again(team, office, site):
    said, key = "Tern Coffee roasts coffee in Lisbon.", unique("key")
    held = Hold(summary((ROASTS, said)))
    team.model.answering["onboarding"] = lambda _: held
    first = office.post("/onboarding/scan", key, website=site.url)
    assert held.reached.wait(PATIENCE)
    site.asked.clear()

    office.kill("broker")
    held.released.set()
    office.settle()

    again = office.post("/onboarding/scan", key, website=site.url)
    assert (again["id"], again["stage"], site.asked) == (first["id"], "done", [])
    assert said in claims_on(office, COMPANY)


def test_a_page_that_someone_has_edited_is_left_alone(office, site):
    office.write(OWNER, "# Mara\n\nIn my own words.\n", "replace")

    pages = {page["path"]: page["problem"] for page in scanned(office, website=site.url)["pages"]}

    assert (pages[COMPANY], "left as it is" in pages[OWNER]) == (None, True)
    assert (office.wiki / OWNER).read_text() == "# Mara\n\nIn my own words.\n"


@pytest.mark.parametrize(
    ("asked", "cause"),
    [({"website": "not a site"}, "http or https"), ({"files": ["wiki/artifacts/x/0.md"]}, "no source")],
)
def test_a_scan_of_what_cannot_be_read_is_refused(office, asked, cause):
    response = office.api.post("/onboarding/scan", json=asked)

    assert (response.is_client_error, cause in response.json()["message"]) == (True, True)
