"""Turns on an OpenAI-compatible server, with a scripted model behind it."""

import json
import subprocess

import pytest

from tests.support.office import running_office, unique
from tests.support.scripted_model import Fail, Hold, Say, Use, scripted_model
from tests.support.waiting import PATIENCE, wait_for


@pytest.fixture(scope="module")
def model():
    with scripted_model() as server:
        yield server


@pytest.fixture(scope="module")
def office(outside_servers, model, tmp_path_factory):
    settings = {
        "WUPHF_OLLAMA_BASE_URL": f"{model.url}/v1",
        "WUPHF_OLLAMA_MODEL": "scripted",
        "WUPHF_MAX_CONCURRENT_AGENTS": "1",
        "WUPHF_MAX_STEPS": "6",
    }
    home = tmp_path_factory.mktemp("turns") / "home"
    with running_office(home, outside_servers, "--provider", "ollama", environment=settings) as running:
        yield running


@pytest.fixture
def path():
    return f"team/{unique('page')}.md"


def last_result(request):
    return request["messages"][-1]["content"]


def packet(request):
    return request["messages"][1]["content"]


def test_an_agent_searches_reads_writes_and_answers(office, model, path):
    word, source = unique("word"), f"team/{unique('source')}.md"
    office.write(source, f"# Source\n\nThe launch is {word}.\n")
    office.settle()
    model.will(
        Use("team_wiki_search", pattern=word),
        Use("team_wiki_search", article_path=source),
        Use("team_wiki_write", article_path=path, content=f"Noted: {word}", commit_message="Note the launch"),
        Use("team_broadcast", content="It is written down."),
        Say("This is not posted, since the turn has posted."),
    )

    assert office.ask("dm-ceo", "When is the launch?") == [("ceo", "It is written down.")]

    assert json.loads(last_result(model.requests[1])) == {
        "path": source,
        "line": 3,
        "text": f"The launch is {word}.",
    }
    assert word in last_result(model.requests[2])
    assert office.git("log", "--format=%an <%ae>: %s", "--", path) == "ceo <ceo@wuphf.local>: Note the launch"
    assert path in [hit["path"] for hit in office.search(word)]
    events = office.events()
    question = next(e for e in reversed(events) if e["data"].get("content") == "When is the launch?")
    chain = [e["type"].split(".", 1)[1][:-3] for e in events if e["correlationid"] == question["id"]]
    assert chain[:4] == ["message.posted", "agent.woken", "turn.started", "tool.called"]
    assert (chain.count("tool.called"), chain.count("wiki.committed"), chain[-1]) == (4, 1, "turn.ended")
    assert events[-1]["data"]["ending"]["usage"]["input_tokens"] == 500


def test_each_turn_is_fresh_with_the_same_prefix_and_a_bounded_size(office, model):
    model.will(*(Say(f"Answer {number}") for number in range(4)))

    answers = [office.ask("dm-eng", f"Question {number} " + "é" * 5000) for number in range(4)]

    assert answers == [[("eng", f"Answer {number}")] for number in range(4)]
    assert len({json.dumps([r["tools"], r["messages"][0]]) for r in model.requests}) == 1
    assert {(len(r["messages"]), len(r["tools"])) for r in model.requests} == {(2, 4)}
    assert max(len(json.dumps(r, ensure_ascii=False).encode()) for r in model.requests) < 24_000
    assert "Answer 2" in packet(model.requests[3])


def test_what_a_turn_was_told_can_be_read_back(office, model):
    model.will(Say("Noted."))
    office.ask("dm-eng", "Remember the walrus")

    turn = office.get("/turns", agent="eng")["turns"][-1]
    told = office.get(f"/turns/{turn['id']}/prompt")

    assert [told["prefix"], told["packet"]] == [each["content"] for each in model.requests[0]["messages"]]
    assert office.api.get(f"/turns/{turn['id']}/prompt", params={"attempt": 2}).status_code == 404
    assert office.api.get("/turns/*/prompt").status_code == 400


def test_a_turn_that_has_posted_may_end_with_no_text(office, model):
    model.will(Use("team_broadcast", content="Done."), Say(""))

    assert office.ask("dm-ceo", "Go") == [("ceo", "Done.")]
    assert len(model.requests) == 2


def test_a_post_elsewhere_does_not_stand_for_the_answer(office, model):
    room = office.new_channel()
    model.will(Use("team_broadcast", content="We launch in March.", channel=room), Say("Announced."))

    assert office.ask("dm-ceo", "Tell the team") == [("ceo", "Announced.")]
    assert office.said(room) == [("ceo", "We launch in March.")]


def test_a_model_that_repeats_itself_posts_once_and_is_left_to_finish(office, model):
    model.will(*[Use("team_broadcast", content="Hello!")] * 3, Say("That is all."))

    assert office.ask("dm-ceo", "Go") == [("ceo", "Hello!")]
    assert [bool(request.get("tools")) for request in model.requests] == [True, True, True, False]


def test_an_answer_that_follows_a_first_word_and_a_search_is_posted(office, model):
    model.will(
        Use("team_broadcast", content="Let me look."), Use("team_wiki_search", pattern="x"), Say("Found.")
    )

    assert office.ask("dm-ceo", "Go") == [("ceo", "Let me look."), ("ceo", "Found.")]


def test_a_page_can_be_changed_back_and_forth_in_one_turn(office, model, path):
    model.will(
        *(Use("team_wiki_write", article_path=path, content=text, mode="replace") for text in "ABAB"),
        Say("Done"),
    )

    office.ask("dm-ceo", "Dither")

    assert (office.wiki / path).read_text() == "B"


def test_a_long_page_can_be_replaced_only_once_all_of_it_is_read(office, model, path):
    office.write(path, "long " * 4000)
    replace = Use("team_wiki_write", article_path=path, content="short", mode="replace")
    first, last = (Use("team_wiki_search", article_path=path, part=part) for part in (1, 2))
    model.will(last, replace, first, replace, Say("Done"))

    office.ask("dm-ceo", "Shorten it")

    assert "Read all of it" in last_result(model.requests[2])
    assert (office.wiki / path).read_text() == "short"


def test_an_agents_search_waits_for_what_is_already_written_or_says_that_it_is_behind(office, model, path):
    word = unique("word")
    search = Use("team_wiki_search", pattern=word)
    model.will(first := Hold(search), second := Hold(search), Say("Done"))
    office.say("dm-ceo", "Find it")
    assert first.reached.wait(PATIENCE)
    with office.paused("projector"):
        office.write(path, word)
        first.released.set()
        assert second.reached.wait(PATIENCE)
    second.released.set()
    office.settle()

    assert "behind the wiki" in last_result(model.requests[1])
    assert path in last_result(model.requests[2])


def test_a_turn_goes_on_through_a_restart_of_the_broker(office, model, path):
    model.will(write := Hold(Use("team_wiki_write", article_path=path, content="kept")), Say("Done"))
    asked = office.say("dm-ceo", "Write it")
    assert write.reached.wait(PATIENCE)

    office.kill("broker")
    write.released.set()
    office.settle()

    assert (office.said("dm-ceo", asked), (office.wiki / path).read_text()) == ([("ceo", "Done")], "kept")


def test_doctor_asks_the_office_about_its_model_and_not_its_own_terminal(office):
    elsewhere = {name: value for name, value in office.environment.items() if "OLLAMA" not in name}

    doctor = subprocess.run(office.command("doctor"), env=elsewhere, capture_output=True, text=True)

    assert "ollama is ready" in doctor.stdout


def test_only_those_addressed_wake(office, model):
    model.will(Say("Nine a month."))

    assert [agent for agent, _ in office.ask(office.new_channel(), "@gtm pricing?")] == ["gtm"]
    assert len(model.requests) == 1


def test_messages_during_a_turn_share_the_next(office, model):
    model.will(first := Hold(Say("To the first")), Say("To the others"))
    asked = office.say("dm-gtm", "first")
    assert first.reached.wait(PATIENCE)
    office.say("dm-gtm", "second")
    office.say("dm-gtm", "third")
    wait_for(lambda: office.get("/status")["lag"]["wakes"] == 0, "wakes")

    first.released.set()
    office.settle()

    assert [text for who, text in office.said("dm-gtm", asked) if who == "gtm"] == [
        "To the first",
        "To the others",
    ]
    earlier, new = packet(model.requests[1]).split("for you to answer:")
    assert ("To the first" in earlier, "second" in new, "third" in new) == (True, True, True)


def test_an_agent_replaces_only_the_version_that_it_read(office, model, path):
    office.write(path, "original")
    replace = Use("team_wiki_write", article_path=path, content="the agent's", mode="replace")
    read = Use("team_wiki_search", article_path=path)
    model.will(replace, read, stale := Hold(replace), read, replace, Say("Done"))
    office.say("dm-ceo", "Rewrite it")
    assert stale.reached.wait(PATIENCE)
    office.write(path, "the owner's", "replace")

    stale.released.set()
    office.settle()

    assert "already exists" in last_result(model.requests[1])
    assert "has changed since it was read" in last_result(model.requests[3])
    assert office.git("log", "--format=%an", "--", path).split() == ["ceo", "human", "human"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (Use("team_wiki_write", article_path="../x.md", content="x"), "leaves the wiki"),
        (Use("team_wiki_write", article_path="team/x.md", content="\0"), "NUL"),
        (Use("team_wiki_search"), "article_path"),
        (Use("team_broadcast", content="psst", channel="dm-eng"), "not a member"),
    ],
)
def test_a_refused_call_tells_the_model_why(office, model, call, cause):
    model.will(call, Say("Sorry"))

    assert office.ask("dm-ceo", "Try") == [("ceo", "Sorry")]
    assert cause in last_result(model.requests[1])


def test_a_models_text_is_mended_and_split(office, model):
    model.will(Say("a\0b\n" + "x" * 20_000))

    assert "".join(text for _, text in office.ask("dm-ceo", "Go")) == "a\ufffdb\n" + "x" * 20_000


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([Fail(400, "context too long")], "context too long"),
        ([Use("team_wiki_search", pattern=word) for word in "abcdefg"], "limit of 6 steps"),
        ([Say("")], "without saying anything"),
        ([Fail(404)], "ollama pull scripted"),
        ([Fail(401)], "WUPHF_OLLAMA_API_KEY"),
    ],
)
def test_a_failure_is_said_and_frees_the_only_slot(office, model, steps, cause):
    model.will(*steps)
    [(agent, said)] = office.ask("dm-ceo", "Go")
    model.will(Say("Here"))

    assert (agent, cause in said) == ("ceo", True), said
    assert office.ask("dm-eng", "And you?") == [("eng", "Here")]


def test_a_turn_whose_runner_is_killed_goes_on_and_repeats_nothing(office, model, path):
    append = Use("team_wiki_write", article_path=path, content="once", mode="append_section")
    model.will(append, cut := Hold(Say("From the first attempt")), append, Say("From the second attempt"))
    asked = office.say("dm-ceo", "Add a line")
    assert cut.reached.wait(PATIENCE)

    office.kill("agent-runner")
    cut.released.set()
    office.settle()

    assert office.said("dm-ceo", asked) == [("ceo", "From the second attempt")]
    assert f"wrote {path}" in packet(model.requests[2])
    assert (office.wiki / path).read_text() == "once"
