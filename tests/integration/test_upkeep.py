"""The editor's and the assistant's routes, with a scripted model behind the real provider."""

import json

import pytest

from tests.support.office import running_office
from tests.support.repositories import commit_by_hand
from tests.support.scripted_model import Fail, Say, scripted_model
from tests.support.secrets import GITHUB_TOKEN
from tests.support.upkeep import accepted

ROUGH = "\ufeff##Notes\r\n\r\nWe did not recieve the 40 crates.\r\n\r\nThe rest comes on 9 March."


@pytest.fixture(scope="module")
def model():
    with scripted_model() as server:
        yield server


@pytest.fixture(scope="module")
def office(model, outside_servers, tmp_path_factory):
    home = tmp_path_factory.mktemp("upkeep") / "home"
    commit_by_hand(home / "wiki", {"team/rough.md": ROUGH, "team/latin.md": b"caf\xe9\n"})
    settings = {"WUPHF_OLLAMA_BASE_URL": f"{model.url}/v1"}
    with running_office(home, outside_servers, "--provider", "ollama", environment=settings) as running:
        yield running


def test_a_page_is_brought_up_to_date_one_suggestion_at_a_time(office):
    path, mara = "team/plan.md", {"entity_kind": "people", "entity_slug": "Mara Quill"}
    office.post("/entity/fact", **mara, fact="Mara Quill works at Acme.", valid_from="2020-01-01")
    (cited,) = office.get("/entity/citations", kind="people", slug="mara-quill", path=path)["facts"]
    office.write(path, f"Ask Mara Quill.\r\n\r\n{cited['sentence']}\r\n\r\n{cited['footnote']}\r\n")
    new = office.post("/entity/fact", **mara, fact="Mara Quill works at Globex.", supersedes=[cited["id"]])

    kinds = []
    while (found := office.post("/wiki/suggest", path=path, model=False))["suggestions"]:
        source = office.get("/wiki/source", path=path)
        assert source["version"] == found["version"]
        first = found["suggestions"][0]
        office.write(path, accepted(source["text"], first), "replace", expected_sha=found["version"])
        kinds.append(first["kind"])
        assert len(kinds) <= 3

    assert kinds == ["update", "link", "tidy"]
    page = (office.wiki / path).read_bytes().decode()
    assert page.startswith(
        "Ask [Mara Quill](../team/people/mara-quill.md).\r\n\r\n"
        f"Mara Quill works at Globex.[^{new['fact_id']}]\r\n\r\n[^{new['fact_id']}]: [Stated by a person"
    )
    assert cited["id"] not in page


def test_the_models_edits_are_vetted_and_nothing_is_written(office, model):
    edits = [
        {"paragraph": 1, "text": "We did not receive the 40 crates.", "reason": "Spelling"},
        {"paragraph": 2, "text": "The rest comes on 19 March.", "reason": "Later"},
    ]
    model.answering["upkeep"] = lambda _: Say(json.dumps({"edits": edits}))

    found = office.post("/wiki/suggest", path="team/rough.md", kind="tidy")

    assert [(each["is_by_model"], accepted(ROUGH, each)) for each in found["suggestions"]] == [
        (True, ROUGH.replace("recieve", "receive")),
        (False, ROUGH.replace("##", "## ")),
    ]
    assert found["notices"] == ["An edit by the model was left out: it changed a number."]
    assert office.get("/wiki/source", path="team/rough.md")["text"] == ROUGH


@pytest.mark.parametrize("step", [Fail(400, "no such model"), Say("I would rather not.")])
def test_exact_suggestions_outlast_a_failing_model(office, model, step):
    model.answering["upkeep"] = lambda _: step

    found = office.post("/wiki/suggest", path="team/rough.md")

    assert [each["is_by_model"] for each in found["suggestions"]] == [False]
    assert found["notices"][0].startswith("No model has read the wording")


@pytest.mark.parametrize(
    ("wish", "status", "cause"),
    [
        ({"path": "team/none.md"}, 404, "team/none.md"),
        ({"path": "wiki/artifacts/a.md"}, 400, "not under team/"),
        ({"path": "team/latin.md"}, 400, "not UTF-8 on line 1"),
        ({"path": "team/rough.md", "kind": "polish"}, 400, "kind"),
    ],
)
def test_a_bad_wish_is_refused_with_its_cause(office, wish, status, cause):
    response = office.api.post("/wiki/suggest", json=wish)

    assert (response.status_code, cause in response.json()["message"]) == (status, True)


def test_a_text_is_checked_for_secrets(office):
    assert office.post("/wiki/mask", content=f"Use {GITHUB_TOKEN}.") == {
        "masked": "Use [masked GitHub token]."
    }
    assert office.post("/wiki/mask", content="Use a token.") == {"masked": None}
