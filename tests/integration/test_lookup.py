"""Lookup and context packs, with a scripted model behind the real provider."""

import json

import pytest

from tests.support.named_agents import Agent
from tests.support.office import running_office, unique
from tests.support.repositories import commit_by_hand
from tests.support.scripted_model import Fail, Say, scripted_model

APOLLO = "team/projects/apollo.md"
SLIPPED = "The Apollo launch slipped because the battery supplier went bankrupt."
WHY = "Why did the Apollo launch slip?"
PAGES = {
    APOLLO: f"# Apollo\n\nThe Apollo budget is 40,000 euros.\n\n{SLIPPED}\n",
    "team/voltaic.md": "Cells came from Voltaic, which closed its plant in March.\n",
    "team/rota.md": "The night rota is kept by @eng <b>alone</b>.\n",
}


@pytest.fixture(scope="module")
def server():
    with scripted_model() as model:
        yield model


@pytest.fixture(scope="module")
def office(server, outside_servers, tmp_path_factory):
    home = tmp_path_factory.mktemp("lookup") / "home"
    commit_by_hand(home / "wiki", PAGES)
    settings = {"WUPHF_OLLAMA_BASE_URL": f"{server.url}/v1"}
    with running_office(home, outside_servers, "--provider", "ollama", environment=settings) as running:
        yield running


@pytest.fixture
def model(server):
    server.answering, server.questions = {}, []
    server.will()
    return server


def number_of(data, words):
    sources = [json.loads(line) for line in data.splitlines() if line.startswith("{")]
    return next((each["source"] for each in sources if words in each["text"]), None)


def says(*sentences, search=""):
    told = [{"cites": [{"source": n, "quote": quote}], "text": text} for text, n, quote in sentences]
    return Say(json.dumps({"sentences": told, "search": search}))


def cited(answer):
    return [answer["sources"][number - 1] for number in answer["sources_cited"]]


def test_a_short_question_is_answered_by_a_pinned_quote_with_no_model(office, model):
    answer = office.get("/wiki/lookup", q="What is the Apollo budget?")

    [source] = cited(answer)
    assert "40,000 euros" in answer["answer_markdown"]
    assert (answer["query_class"], answer["coverage"], model.questions) == ("status", "complete", [])
    then = office.api.get("/wiki/version", params={"path": source["path"], "version": source["version"]}).text
    assert then.splitlines()[source["line"] - 1] == source["excerpt"]
    assert source["age_days"] == 0


@pytest.mark.parametrize("question", ["Why is the sky blue?", "Explain the budget of Borealis"])
def test_a_question_out_of_scope_costs_no_model_call(office, model, question):
    answer = office.get("/wiki/lookup", q=question)

    assert (answer["answer_markdown"], answer["query_class"]) == ("The wiki does not say.", "general")
    assert (answer["coverage"], answer["sources"], model.questions) == ("none", [], [])


def test_an_invented_citation_is_caught(office, model):
    def invents(data):
        real = number_of(data, "bankrupt")
        return says(
            ("The supplier failed.", real, "the battery supplier went bankrupt"),
            ("There was a fire.", real, "a fire destroyed the prototype"),
            ("There was a strike.", 99, "the battery supplier went bankrupt"),
            ("It cost 9 million.", real, "the battery supplier went bankrupt"),
        )

    model.answering["lookup"] = invents
    answer = office.get("/wiki/lookup", q=WHY)

    assert answer["answer_markdown"] == f"The supplier failed.<sup>[{answer['sources_cited'][0]}]</sup>"
    assert [(each["path"], each["line"], each["excerpt"]) for each in cited(answer)] == [(APOLLO, 5, SLIPPED)]
    assert (answer["coverage"], "does not stand in source" in answer["notes"]) == ("partial", True)


@pytest.mark.parametrize(
    ("step", "calls"), [(says(("A fire.", 1, "a fire broke out")), 2), (Say("Sorry!"), 1), (Fail(400), 1)]
)
def test_when_nothing_of_the_models_is_kept_the_answer_is_the_passages(office, model, step, calls):
    model.answering["lookup"] = lambda _: step

    answer = office.get("/wiki/lookup", q=WHY)

    assert SLIPPED in answer["answer_markdown"]
    assert (answer["model_calls"], answer["coverage"], bool(answer["notes"])) == (calls, "partial", True)


def test_the_model_may_ask_for_more_sources(office, model):
    def follows_up(data):
        if plant := number_of(data, "closed its plant"):
            return says(("The maker, Voltaic, shut down.", plant, "closed its plant in March"))
        return says(search="Voltaic plant")

    model.answering["lookup"] = follows_up
    answer = office.get("/wiki/lookup", q=WHY)

    assert ([each["path"] for each in cited(answer)], answer["model_calls"]) == (["team/voltaic.md"], 2)


def test_the_loop_is_bounded(office, model):
    wishes = iter(["Voltaic plant", "night rota", "Apollo budget"])
    model.answering["lookup"] = lambda _: says(search=next(wishes))

    answer = office.get("/wiki/lookup", q=WHY)

    assert (answer["answer_markdown"], len(model.questions)) == ("The wiki does not say.", 3)


def test_sources_that_disagree_are_both_shown(office, model):
    name = unique("Ana")
    about = {"entity_kind": "people", "entity_slug": name, "predicate": "based_in"}
    office.post("/entity/fact", fact=f"{name} lives in Lisbon.", object="Lisbon", **about)
    Agent(office, "scout").does("entity_fact_record", fact="Has moved to Oslo.", object="Oslo", **about)

    answer = office.get("/wiki/lookup", q=f"Where does {name} live?")

    lisbon, oslo = answer["sources_cited"]
    assert [each["disagrees_with"] for each in cited(answer)] == [[oslo], [lisbon]]
    assert ("Oslo" in answer["answer_markdown"], answer["notes"]) == (True, "Sources disagree.")


def test_lookup_in_chat_wakes_no_one_and_reads_no_dm(office, model):
    channel = office.new_channel()
    model.will(Say("Noted."))
    office.ask("dm-gtm", "The night rota is kept by a secret friend.")
    model.will()

    [(sender, answer)] = office.ask(channel, "/lookup Who keeps the night rota?")

    assert (sender, model.requests) == ("system", [])
    assert ("@eng \\<b>alone" in answer, "`team/rota.md:1`" in answer, "secret" in answer) == (
        True,
        True,
        False,
    )
    assert office.search("rota", under=f"channels/{channel}/") == []
    assert "Put a question" in office.ask(channel, "/lookup")[0][1]


def test_the_command_and_the_tool_give_the_same_answer(office, model):
    question = "What is the Apollo budget?"

    printed = office.cli("lookup", question).stdout
    told = json.loads(Agent(office, "reader").does("wuphf_wiki_lookup", query=question))

    assert printed.startswith(
        "- “The Apollo budget is 40,000 euros.” (Apollo) [1]\n\n[1] team/projects/apollo.md:3"
    )
    assert cited(told)[0]["excerpt"] == "The Apollo budget is 40,000 euros."


def test_a_context_pack_keeps_to_its_budget_and_repeats_nothing(office):
    for day in ("2025-01-01", "2025-01-02"):
        office.post("/artifacts", source="notes", text="Kestrel ships from Rotterdam.", occurred_at=day)
    office.write("team/kestrel.md", "".join(f"- Kestrel ships crate {n} by rail.\n" for n in range(40)))

    small, large = (office.get("/context", q="How does Kestrel ship?", tokens=n) for n in (100, 5000))

    assert 0 < len(small["text"].encode()) <= 3 * small["tokens"] <= 300
    texts = [json.loads(line)["text"] for line in large["text"].splitlines()]
    assert len(texts) == len(set(texts)) == 41


def test_a_turn_is_told_what_the_wiki_has_on_its_subject_and_nothing_otherwise(office, model):
    model.will(Say("Noted."), Say("Hello."))

    office.ask("dm-ceo", "What is the Apollo budget?")
    office.ask("dm-eng", "Good morning!")

    informed, uninformed = (request["messages"][1]["content"] for request in model.requests)
    assert json.dumps({"path": APOLLO, "line": 3, "text": "The Apollo budget is 40,000 euros."}) in informed
    assert "From the wiki" not in uninformed
