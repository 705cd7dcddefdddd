"""What search finds beyond keywords, on the real servers and the real embedding model."""

import json

import pytest

from tests.support.office import running_office, unique
from tests.support.repositories import commit_by_hand

PAGES = {
    "team/fleet.md": "# Fleet\n\nThe van needs new tyres before winter.\n",
    "team/kitchen.md": "# Kitchen\n\nThe coffee machine is descaled on Fridays.\n",
    "team/films/harbour.md": "# Harbour Lights (film)\n\nHarbour Lights was directed by Odile Marchetti.\n",
    "team/people/odile.md": "# Odile Marchetti\n\nShe grew up in Trieste.\n",
    "team/people/piet.md": "# Piet Vandersloot\n\nHe grew up in Ghent.\n",
    "team/projects/heron.md": "# Heron\n\nIts ledger is kept by [[people/piet|our treasurer]].\n",
    "team/billing/a.md": "Invoices, invoices: the invoice INV-2042 and invoice 2041 are overdue invoices.\n",
    "team/billing/b.md": "We wrote to them about INV-2041 after a long and entirely unrelated lunch.\n",
    "team/russian.md": "Вчера шёл сильный дождь.\n",
}


@pytest.fixture(scope="module")
def office(outside_servers, tmp_path_factory):
    home = tmp_path_factory.mktemp("ranking") / "home"
    commit_by_hand(home / "wiki", PAGES)
    with running_office(home, outside_servers) as running:
        yield running


def paths(hits):
    return [hit["path"] for hit in hits]


def record(office, name, fact, kind="people", **more):
    return office.post("/entity/fact", entity_kind=kind, entity_slug=name, fact=fact, **more)["fact_id"]


def test_a_passage_is_found_by_its_meaning_alone(office):
    question = "vehicle wheels replacement"

    assert paths(office.search(question))[0] == "team/fleet.md"
    assert office.search(question, without="meaning") == []


@pytest.mark.parametrize("words", ["photosynthesis chlorophyll", "Купите новый компьютер"])
def test_the_nearest_vector_is_no_hit_if_it_is_far_or_in_a_script_that_the_model_lacks(office, words):
    assert office.search(words) == []


@pytest.mark.parametrize(
    ("question", "start", "reached"),
    [
        (
            "Where did the director of Harbour Lights grow up?",
            "team/films/harbour.md",
            "team/people/odile.md",
        ),
        ("Who keeps the ledger of Heron?", "team/projects/heron.md", "team/people/piet.md"),
    ],
)
def test_a_link_or_a_bare_title_leads_to_its_page(office, question, start, reached):
    hits = office.search(question, group="page", explain=True)

    assert paths(hits)[:2] == [start, reached]
    assert hits[1]["explain"]["via"] == f"{start}:3"
    assert hits[1]["score"] == pytest.approx(sum(hits[1]["explain"]["parts"].values()), abs=0.001)


@pytest.mark.parametrize("words", ["overdue invoice INV-2041", 'overdue invoices "unrelated lunch"'])
def test_an_identifier_or_a_quoted_phrase_wins(office, words):
    assert paths(office.search(words))[:2] == ["team/billing/b.md", "team/billing/a.md"]
    assert paths(office.search(words, without="exact"))[0] == "team/billing/a.md"


def test_an_identifier_alone_finds_only_itself(office):
    assert paths(office.search("inv-2041")) == ["team/billing/b.md"]


def test_an_answer_is_found_by_the_question_before_it_and_by_its_speaker(office):
    talk = "Bo: Which packaging supplier did you pick?\nIda: Lindqvist, in the end.\nBo: Good.\nIda: Yes."
    office.post("/artifacts", source="talk", text=talk)
    office.settle()

    hits = office.search("Which packaging supplier did Ida pick?", k=2, explain=True)

    [hit] = [each for each in hits if "speaker" in each["explain"]["parts"]]
    assert (hit["line"], hit["end_line"], hit["before"]) == (2, 2, talk.splitlines()[0])


def test_a_date_in_the_question_picks_among_sources_that_say_the_same(office):
    for month in range(1, 13):
        office.post(
            "/artifacts", source="standups", text="The build is red.", occurred_at=f"2025-{month:02}-10"
        )
    office.settle()

    for asked, month in (("in July 2025", 7), ("on 2025-03-10", 3), ("in October", 10)):
        assert office.search(f"How was the build {asked}?")[0]["date"].startswith(f"2025-{month:02}")


def test_a_source_is_found_by_its_day_or_its_title_alone(office):
    path = office.post(
        "/artifacts",
        source="calls",
        text="We drop the free plan.",
        title="Pricing summit",
        occurred_at="2024-09-20",
    )["path"]
    office.settle()

    assert [paths(office.search(words))[0] for words in ("2024-09-20", "summit")] == [path, path]
    assert (
        "free plan" in office.get("/wiki/lookup", q="What did we drop in September 2024?")["answer_markdown"]
    )


def test_a_phrase_that_stands_nowhere_is_said_to(office):
    assert office.get("/search", q='"summer tyres" van')["notices"] == [
        'No passage holds "summer tyres" word for word.'
    ]


@pytest.mark.parametrize(
    ("query", "cause"), [({"q": " "}, "is empty"), ({"q": "van", "asof": "2025"}, "asof")]
)
def test_a_blank_query_or_a_misspelt_parameter_is_refused(office, query, cause):
    refusal = office.api.get("/search", params=query)

    assert (refusal.status_code, cause in refusal.json()["message"]) == (400, True)


def test_a_fact_leads_to_the_facts_of_its_object(office):
    record(
        office,
        "Runa Achterberg",
        "Runa Achterberg works at Zephyrine.",
        predicate="role_at",
        object="company:zephyrine",
    )
    place = record(office, "Zephyrine", "Headquartered in Porto.", "companies")
    office.settle()

    hits = office.search("In which city is the employer of Runa Achterberg?", type="fact")

    assert hits[1]["fact_id"] == place


def test_facts_are_those_of_the_time_that_is_asked_for(office):
    name = unique("Ana")

    def job(company, since):
        return record(
            office, name, f"Works at {company}.", predicate="role_at", object=company, valid_from=since
        )

    def found(**when):
        return sorted(hit["text"] for hit in office.search(name, type="fact", **when))

    acme = job("Acme", "2020-01-01")
    before_the_news = office.get("/entity/facts", kind="people", slug=name)["facts"][0]["created_at"]
    job("Globex", "2023-01-01")
    record(office, name, "Goes on leave.", valid_from="2999-01-01")
    office.settle()

    assert found() == found(as_of="1 June 2024") == ["Works at Globex."]
    assert found(as_of="2021-06-01") == found(known_at=before_the_news) == ["Works at Acme."]
    assert found(as_of="2024-06-01", known_at=before_the_news) == ["Works at Acme."]
    assert found(as_of="2019-01-01") == found(known_at="2024-06-01") == []
    assert found(history=True) == ["Goes on leave.", "Works at Acme.", "Works at Globex."]
    [believed] = office.get("/entity/facts", kind="people", slug=name, known_at=before_the_news)["facts"]
    assert (believed["id"], believed["valid_until"]) == (acme, None)


def test_a_search_of_the_past_says_that_it_leaves_pages_out(office):
    past = office.get("/search", q="tyres", as_of="2025-01-01")

    assert (past["hits"], "Pages" in past["notices"][0]) == ([], True)
    assert paths(office.search("tyres", as_of="2025-01-01", type="page")) == ["team/fleet.md"]


@pytest.mark.parametrize("route", ["/search", "/wiki/lookup", "/context"])
@pytest.mark.parametrize("date", ["last spring", "03/04/2025"])
def test_an_unreadable_date_is_told_the_forms_that_are_accepted(office, route, date):
    refusal = office.api.get(route, params={"q": "van", "as_of": date})

    assert (refusal.status_code, "2025-03-04" in refusal.json()["message"]) == (400, True)


def test_a_long_page_does_not_crowd_the_other_pages_out(office):
    word = unique("word")
    office.write(f"team/{word}/long.md", f"- {word} {word}\n" * 150)
    office.write(f"team/{word}/short.md", f"Among many other words that make it weak stands {word}.\n")
    office.settle()

    assert len(office.search(word, group="page")) == 2


def test_a_narrow_filter_finds_what_many_nearer_passages_would_hide(office):
    crowd = "".join(f"- Automobile wheel replacement number {number}.\n" for number in range(1600))
    office.write("team/crowd/all.md", crowd)
    office.settle()

    assert paths(office.search("automobile wheel replacement", under="team/fleet"))[0] == "team/fleet.md"
    assert len(office.search("car tyres swapped", under="team/crowd/")) == 10


def test_eval_measures_a_users_own_questions_and_a_rebuild_changes_nothing(office, tmp_path):
    questions = [
        {"text": "espresso maker cleaning", "gold": ["team/kitchen.md"], "class": "paraphrase"},
        {"text": "winter tyres", "gold": ["team/fleet.md", "team/absent.md"], "class": "plain"},
    ]
    (file := tmp_path / "set.json").write_text(
        json.dumps({"k": 3, "queries": questions}), encoding="utf-8-sig"
    )

    def measured():
        return json.loads(office.cli("eval", file, "--json").stdout) | {"p95_ms": None}

    report = measured()
    office.cli("rebuild")

    assert (report["recall"], report["bm25_recall"]) == (0.75, 0.25)
    assert report["classes"]["paraphrase"] == {"questions": 1, "recall": 1, "bm25_recall": 0}
    assert report["misses"] == [{"question": "winter tyres", "missed": ["team/absent.md"]}]
    assert measured() == report
    assert "team/absent.md" in office.cli("eval", file).stdout


def test_eval_keeps_a_sets_own_documents_out_of_the_users_office(office, tmp_path):
    labelled = {
        "unit": "line",
        "k": 1,
        "documents": [{"id": "call", "scope": "sales", "text": "Hello.\nThe gazebo ships in May."}],
        "queries": [{"text": "When does the gazebo ship?", "scope": "sales", "gold": ["call#2"]}],
    }
    (file := tmp_path / "set.json").write_text(json.dumps(labelled))

    assert json.loads(office.cli("eval", file, "--json").stdout)["recall"] == 1
    assert not [hit for hit in office.search("gazebo") if "gazebo" in hit["text"]]
