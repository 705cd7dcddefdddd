"""Facts, briefs, the graph and lint, in an office with no model."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from tests.support.named_agents import Agent
from tests.support.office import running_office, unique
from tests.support.repositories import commit_by_hand
from tests.support.secrets import GITHUB_TOKEN
from tests.support.waiting import wait_for


@pytest.fixture
def name():
    return unique("Ana")


def record(office, name, fact, kind="people", **more):
    return office.post("/entity/fact", entity_kind=kind, entity_slug=name, fact=fact, **more)


def texts(office, name, kind="people", **narrowing):
    return [fact["text"] for fact in office.get("/entity/facts", kind=kind, slug=name, **narrowing)["facts"]]


def page_of(office, name):
    office.settle()
    return (office.wiki / f"team/people/{name.lower()}.md").read_text()


def findings(office, about):
    report = office.post("/wiki/lint/run")
    return report, {index: each for index, each in enumerate(report["findings"]) if about in json.dumps(each)}


def test_the_fifth_fact_brings_a_brief_by_the_archivist_and_a_retirement_another(office, name):
    recorded = [record(office, name, f"Knows thing {number}.") for number in range(4)]
    assert "Knows" not in page_of(office, name)

    recorded.append(record(office, name, "Knows thing 4."))

    assert [each["threshold_crossed"] for each in recorded] == [False] * 4 + [True]
    assert re.findall(r"^- Knows.*\[\^(\w+)\]$", page_of(office, name), re.MULTILINE) == [
        r["fact_id"] for r in recorded
    ]
    authors = office.git("log", "--format=%an", "--", f"team/people/{name.lower()}.md").splitlines()
    assert authors == ["Pam the Archivist", "human"]
    (brief,) = (each for each in office.get("/entity/briefs")["briefs"] if each["title"] == name)
    assert (brief["fact_count"], brief["pending_delta"], bool(brief["last_synthesized_ts"])) == (5, 0, True)

    fact = {"entity_kind": "person", "entity_slug": name, "fact_id": recorded[0]["fact_id"]}
    office.post("/entity/fact/retire", **fact, was_never_true=True)
    assert "thing 0" not in page_of(office, name)
    office.post("/entity/fact/restore", **fact)
    assert "thing 0" in page_of(office, name)


def test_after_fifty_changes_search_finds_the_current_value_and_history_only_on_request(office, name):
    for number in range(50):
        current = record(office, name, f"{name}'s desk is {number}")["fact_id"]
    office.settle()

    hits = office.search(f"{name} desk", k=5)

    assert {hit["text"].lstrip("- ") for hit in hits if name in hit["text"] and "desk" in hit["text"]} == {
        f"{name}'s desk is 49"
    }
    assert [hit["fact_id"] for hit in office.search(name, type="fact")] == [current]
    assert (
        len(office.search(name, type="fact", history=True, k=100))
        == len(texts(office, name, history=True))
        == 50
    )


def test_a_faded_fact_ranks_lower(office, name):
    dates = {"old": "2001-01-01", "new": datetime.now(UTC).isoformat()}
    rows = ({"id": name + age, "text": f"Is {age}", "created_at": date} for age, date in dates.items())
    commit_by_hand(office.wiki, {f"wiki/facts/person/{name.lower()}.jsonl": "\n".join(map(json.dumps, rows))})
    office.settle()

    assert [hit["fact_id"] for hit in office.search(name, type="fact")] == [f"{name}new", f"{name}old"]


def test_a_repeated_request_gets_its_first_answer_also_from_a_new_writer(office, name):
    first = record(office, name, f"{name}'s manager is Bo", key=name)
    record(office, name, f"{name}'s manager is Cy")
    office.kill("wiki-writer")

    assert record(office, name, f"{name}'s manager is Bo", key=name) == first
    assert texts(office, name) == [f"{name}'s manager is Cy"]


def test_facts_that_pile_up_behind_a_stopped_writer_are_each_there_once_after_a_rebuild(office, name):
    def until_acknowledged(number):
        body = {"entity_kind": "people", "entity_slug": name, "fact": f"Holds ticket {number}"}
        headers = {"Idempotency-Key": f"{name}{number}"}
        wait_for(lambda: office.api.post("/entity/fact", json=body, headers=headers).is_success, "fact")

    with ThreadPoolExecutor(50) as pool:
        with office.paused("wiki-writer"):
            sent = pool.map(until_acknowledged, range(500))
            wait_for(lambda: office.get("/status")["lag"].get("work", 0) >= 50, "queue")
        list(sent)
    office.cli("rebuild")
    office.settle()

    assert sorted(texts(office, name)) == sorted(f"Holds ticket {number}" for number in range(500))
    assert [hit["text"] for hit in office.search(f"{name} 417", type="fact")].count("Holds ticket 417") == 1


def test_an_edit_by_hand_with_a_damaged_marker_survives_the_next_brief(office, name):
    record(office, name, "Likes tea.")
    office.post("/entity/brief/synthesize", entity_kind="people", entity_slug=name)
    damaged = page_of(office, name).replace("<!-- wuphf:brief:end -->", "My own words.")

    (office.wiki / f"team/people/{name.lower()}.md").write_text(damaged)
    office.post("/entity/brief/synthesize", entity_kind="people", entity_slug=name)

    page = page_of(office, name)
    assert [page.count(each) for each in ("My own words.", "Likes tea.", "were damaged", "brief:end")] == [
        1
    ] * 4


def test_the_graph_has_triplets_and_links_and_follows_a_merge(office, name):
    acme, twin, bo = unique("acme"), unique("twin"), unique("bo")
    for company in (acme, twin):
        record(office, company, "Makes anvils", "companies")
    record(office, name, "Has a job", predicate="works_at", object=twin)
    record(office, bo, f"Met [[{name}]]")
    office.write(f"team/people/{name.lower()}.md", f"See [[people/{bo}]].", "append_section")
    office.post("/entity/merge", entity_kind="companies", entity_slug=twin, into_slug=acme)

    def edges(kind, slug, direction):
        found = office.get("/entity/graph", kind=kind, slug=slug, direction=direction)["edges"]
        return [(edge["from_slug"], edge["predicate"], edge["to_slug"]) for edge in found]

    ana = name.lower()
    assert edges("people", name, "out") == [(ana, "role_at", acme), (ana, None, bo)]
    assert edges("people", name, "in") == [(bo, None, ana)]
    assert edges("companies", acme, "both") == [(ana, "role_at", acme)]
    assert [each["type"] for each in findings(office, twin)[1].values()] == ["dedup_review"]
    office.post("/entity/unmerge", entity_kind="companies", entity_slug=twin)
    assert edges("companies", acme, "both") == []
    assert [each["op"] for each in office.get("/entity/merges")["merges"][-2:]] == ["merge", "unmerge"]


def test_lint_reports_each_kind_of_fault_in_git_and_a_contradiction_is_resolved(office, name):
    other, word = unique("Bo"), unique("x")
    office.write(f"team/{word}.md", f"# Note\n\n[[{name}]] `[[{word}-code]]`\n\n[[{word}-nowhere]]\n")
    record(office, f"{name} Silva", "Exists")
    record(office, other, "Exists")
    for fact in ("Her manager is Cy", "Her manager is away", *(f"Met {other} on day {n}" for n in range(3))):
        record(office, name, fact)
    old = {"id": word, "text": "Is busy", "type": "status", "created_at": "2020-01-01"}
    office.settle()
    commit_by_hand(office.wiki, {f"team/entities/people-{name.lower()}.facts.jsonl": json.dumps(old)})

    report, of_ana = findings(office, name.lower())

    assert [each["type"] for each in of_ana.values()] == [
        "contradictions",
        "stale",
        "missing_crossrefs",
        "dedup_review",
    ]
    of_page = [(f["type"], f["line"]) for f in report["findings"] if f["path"] == f"team/{word}.md"]
    assert of_page == [("broken_link", 5), ("orphans", None)]
    assert f"{word}-nowhere" in office.git("show", f"HEAD:wiki/.lint/report-{report['date']}.md")
    assert f"[Note](../team/{word}.md)" in office.git("show", "HEAD:index/all.md")
    office.post("/wiki/lint/resolve", report_date=report["date"], finding_idx=min(of_ana), winner="A")
    assert [text for text in texts(office, name) if "manager" in text] == ["Her manager is Cy"]


def test_an_article_has_its_backlinks_and_its_history(office, name):
    path = f"team/{name}/Plan.md"
    office.write(path, "# The plan\n")
    office.write(f"team/{name}/near.md", "# Near\n\nSee [[plan]].\n")
    office.write(f"team/{name}-other/plan.md", "# Another plan\n")
    office.write(f"team/{name}-other/far.md", "See [[plan]].\n")

    article = office.get("/wiki/article", path=path)

    assert article["backlinks"] == [{"path": f"team/{name}/near.md", "title": "Near", "line": 3}]
    assert (article["title"], article["revisions"], article["contributors"]) == ("The plan", 1, ["human"])


@pytest.mark.parametrize(
    ("change", "status", "cause"),
    [
        ({"entity_kind": "animals"}, 400, "people, companies"),
        ({"entity_slug": " ../ "}, 400, "no letter"),
        ({"fact": " "}, 400, "empty"),
        ({"fact": "x" * 4001}, 413, "4,000"),
        ({"predicate": "uses"}, 400, "both predicate and object"),
        ({"valid_from": "03/04/2026"}, 400, "more than one day"),
        ({"supersedes": ["nothing"]}, 404, "no fact nothing"),
        ({"source_path": "../etc/passwd"}, 400, "leaves the wiki"),
    ],
)
def test_a_bad_fact_is_refused_with_its_cause_and_leaves_nothing(office, name, change, status, cause):
    body = {"entity_kind": "people", "entity_slug": name, "fact": "Is here"} | change

    refused = office.api.post("/entity/fact", json=body)

    assert (refused.status_code, cause in refused.json()["message"]) == (status, True)
    assert office.get("/entity/facts", kind="people", slug=name) == {"entity": None, "facts": []}


def test_a_source_waits_visibly_for_a_model_and_the_office_is_idle(office):
    office.post("/artifacts", source="notes", text=f"{unique('Ana')} works at Acme.")
    office.settle()

    assert office.get("/status")["waiting"]["extractor"]["owed"] >= 1
    assert "Waiting for a model: extractor" in office.cli("status").stdout


def test_a_wiki_of_the_go_program_opens_whole(outside_servers, tmp_path):
    when = {"created_at": "2026-01-15T09:00:00.123456789Z"}
    recorded = [{"id": f"r{n}", "kind": "people", "text": f"Said {n}", "recorded_by": "pm"} for n in range(5)]
    extracted = {"id": "e1", "text": "Ana leads Atlas", "source_path": "wiki/artifacts/chat/abc.md"}
    synthesized = "fact_count_at_synthesis: 5\nlast_synthesized_ts: 2026-01-16T00:00:00Z"
    brief = f"---\n{synthesized}\n---\n# Ana\n\nOld prose.\n"
    files = {
        "team/people/ana.md": brief,
        "team/person/ana.md": "---\nslug: ana\nkind: person\nnote: not: yaml\n---\n# Ana\n",
        "team/person/anna.md": "---\ncanonical_slug: ana\n---\n[[person/ana]]\n",
        "team/entities/people-ana.facts.jsonl": "".join(json.dumps(row | when) + "\n" for row in recorded),
        "wiki/facts/person/anna.jsonl": "{broken\n" + json.dumps(extracted | when) + "\n",
        "wiki/artifacts/chat/abc.md": "Ana leads Atlas",
        "agents/pm/notebook/idea.md": "An idea about zebras.",
    }
    commit_by_hand(tmp_path / "home" / "wiki", files)

    with running_office(tmp_path / "home", outside_servers) as office:
        assert len(texts(office, "ana")) == len(office.search("ana anna", type="fact")) == 6
        assert [(b["slug"], b["pending_delta"]) for b in office.get("/entity/briefs")["briefs"]] == [
            ("ana", 1)
        ]
        assert office.get("/status")["waiting"] == {}
        assert {path: (office.wiki / path).read_text() for path in files} == files
        office.post("/entity/brief/synthesize", entity_kind="people", entity_slug="anna")
        assert "Old prose." in page_of(office, "ana")
        assert "Ana leads Atlas[^e1]" in page_of(office, "ana")
        assert "anna.jsonl:1: error" in office.cli("wiki", "check", check=False).stdout


def test_an_agent_records_and_reads_facts_but_cannot_overrule_a_person(office, name):
    agent, entity = Agent(office, unique("client")), {"entity_kind": "people", "entity_slug": name}
    record(office, name, f"{name}'s manager is Bo")

    agent.does("entity_fact_record", **entity, fact=f"{name}'s manager is Cy")
    told = agent.does(
        "entity_fact_record", **entity, fact=f"Signs in with {GITHUB_TOKEN}", valid_from="2 May 2020"
    )

    known = [json.loads(line) for line in agent.does("entity_facts", **entity).splitlines()]
    assert [(fact["by"], "disputed_with" in fact) for fact in known] == [
        ("agent", True),
        ("person", True),
        ("agent", False),
    ]
    assert ("masked" in told.lower(), GITHUB_TOKEN in office.git("log", "--patch", "-3")) == (True, False)
    heading, *found = map(json.loads, agent.does("run_lint").splitlines()[:50])
    index = next(each["finding_idx"] for each in found if name in each["summary"])
    finding = {"report_date": heading["report_date"], "finding_idx": index}
    assert "only a person" in agent.is_refused("resolve_contradiction", **finding, winner="B")
    agent.does("resolve_contradiction", **finding, winner="A")
    assert [text for text in texts(office, name) if "manager" in text] == [f"{name}'s manager is Bo"]
