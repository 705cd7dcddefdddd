"""schemathesis finds no 5xx, and nothing that it sends troubles the office later."""

import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from tests.support.fuzzing.requests import made_harmless
from tests.support.fuzzing.routes import FUZZED, LEFT_OUT
from tests.support.office import running_office
from tests.support.projections import changed_by_rebuild

SEEDS = os.environ.get("WUPHF_TEST_SEEDS", "1").split()
EXAMPLES = os.environ.get("WUPHF_TEST_FUZZ_EXAMPLES", "4")
# Requests that break the schema take long to make up, and the odd values in the others do that too.
FLAGS = os.environ.get("WUPHF_TEST_FUZZ_FLAGS", "--phases=fuzzing --mode=positive").split()

FACT = {"entity_kind": "people", "entity_slug": "Ana", "fact": "Ana uses it.", "predicate": "uses"}
LONGER_MASKED = " password=h4x0R!zq".rjust(4000, "x")


@pytest.fixture(scope="module")
def office(outside_servers, tmp_path_factory):
    home = tmp_path_factory.mktemp("fuzzed") / "home"
    with running_office(home, outside_servers) as running:
        yield running


@pytest.fixture(scope="module")
def known(office):
    """By the first word of a route, then by a field's name, values that lead somewhere."""
    message = office.say("general", "Ana works at Acme")
    page = office.write("team/fuzz/page.md", "# Page\n\nAna works at [[Acme]].\n")
    office.write("team/playbooks/fuzz.md", "# Fuzz\n\n1. Send\n2. Look\n")
    office.post("/notebook/write", path="idea.md", content="An idea")
    promotion = {"source_path": "idea.md", "target_wiki_path": "team/fuzz/idea.md", "rationale": "Good"}
    review = office.post("/notebook/promote", **promotion)["promotion_id"]
    tasks = [office.post("/tasks", title=title)["task"]["id"] for title in ("One", "Two")]
    people, claim = ["Ana", "Bo"], {"entity_kind": "people", "predicate": "works_at", "object": "Acme"}
    facts = [
        office.post("/entity/fact", entity_slug=each, fact=f"{each} works at Acme.", **claim)
        for each in people
    ]
    office.post("/routines", name="standup", cron="0 9 1 1 *", message="News?")
    office.post("/skills", name="greet", description="Greets", content="Say hello.")

    def each_of(names, *values):
        return dict.fromkeys(names.split(), values)

    return {
        "": each_of("channel", "general")
        | each_of("agent owner assignee tagged members reviewer_slug", "eng", "gtm")
        | each_of("message_id reply_to thread_id", message)
        | each_of("emoji", "👍")
        | each_of("id task task_id depends_on", *tasks)
        | each_of("review_id", review)
        | each_of("version expected_sha old new before", page["version"], page["commit_sha"])
        | each_of(
            "content text fact title rationale summary insight rule q", "Ana works at Acme", "A [[page]]"
        )
        | each_of("entity_kind into_kind", "people")
        | each_of("entity_slug into_slug", *people)
        | each_of("fact_id supersedes", *(each["fact_id"] for each in facts)),
        "channel-members": each_of("slug", "eng"),
        "entity": each_of("kind", "people")
        | each_of("slug", *people)
        | each_of("columns sort count_by", "works_at")
        | each_of("where", "works_at=Acme"),
        "routines": each_of("name", "standup")
        | each_of("cron", "0 9 1 1 *")
        | each_of("time_zone", "Europe/Lisbon"),
        "skills": each_of("name", "greet", "fuzz", "another"),
        "playbook": each_of("slug", "fuzz"),
        "learning": each_of("scope", "team") | each_of("key", "a-key"),
        "ingest": each_of("name", "a.md", "a.eml", "a.pdf", "a.zip", "a.csv"),
    }


def test_every_route_is_either_fuzzed_or_left_out_for_a_reason(office):
    paths = office.get("/openapi.json")["paths"]

    routes = [operation["operationId"] for methods in paths.values() for operation in methods.values()]

    assert sorted(routes) == sorted([*FUZZED, *(name for names in LEFT_OUT.values() for name in names)])


def test_no_made_up_path_address_provider_or_command_is_sent():
    made_up = {
        "files": [{"path": "MADE-UP"}],
        "url": "MADE-UP",
        "provider": {"kind": "MADE-UP"},
        "content": " /config",
    }

    sent = made_harmless(made_up, Random(1))

    assert "MADE-UP" not in json.dumps(sent)
    assert sent["content"] == "say  /config"


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("/entity/fact", FACT | {"object": " "}),
        ("/entity/fact", FACT | {"object": LONGER_MASKED[-200:]}),
        ("/playbook/execution", {"slug": "fuzz", "outcome": "success", "summary": LONGER_MASKED}),
    ],
)
def test_text_that_is_unfit_only_once_it_is_tidied_is_refused_at_once(office, known, route, body):
    response = office.api.post(route, json=body)

    assert (response.status_code, "malformed" in response.text) == (400, False)
    assert office.get("/status")["dead_letters"] == 0


# A long run takes as long as it is told to.
@pytest.mark.timeout(600 * (1 + int(EXAMPLES) // 20))
@pytest.mark.parametrize("seed", SEEDS)
def test_no_request_gets_a_5xx_or_troubles_the_office_later(office, known, seed, tmp_path):
    address = str(office.api.base_url).removesuffix("/api/")
    command = [
        *(
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{address}/api/openapi.json",
            "--url",
            address,
        ),
        *("--header", f"Authorization: Bearer {office.token}", "--generation-with-security-parameters=false"),
        *(f"--include-operation-id={name}" for name in FUZZED),
        *(f"--seed={seed}", f"--max-examples={EXAMPLES}", *FLAGS, "--generation-database=none"),
        *("--checks=no_lasting_server_error", "--continue-on-failure", "--no-shrink", "--max-redirects=0"),
        *("--suppress-health-check=all", "--warnings=off", "--request-timeout=120"),
    ]
    environment = {
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "SCHEMATHESIS_HOOKS": "tests.support.fuzzing.hooks",
        "WUPHF_TEST_KNOWN": json.dumps(known),
        "WUPHF_TEST_SEED": seed,
    }

    fuzzer = subprocess.run(command, env=environment, cwd=tmp_path)

    assert fuzzer.returncode == 0
    assert changed_by_rebuild(office) == ([], [])
    logs = "".join(file.read_text() for file in (office.home / "logs").glob("*.log"))
    assert [sign for sign in ("Traceback", " gave up on ", "OpenSearch refuses") if sign in logs] == []
