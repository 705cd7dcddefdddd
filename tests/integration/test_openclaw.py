"""Sessions as members, against a local gateway that fails on demand. tests/runtimes has the real one."""

import json
from datetime import UTC, datetime

import pytest

from tests.support.guests import Visitor
from tests.support.local_openclaw import TOKEN, local_gateway
from tests.support.named_agents import on_bus
from tests.support.office import running_office, unique
from tests.support.scripted_model import Say, scripted_model
from tests.support.waiting import wait_for
from wuphf_bus.envelope import Origin
from wuphf_domain.office.messages import MessagePosted


@pytest.fixture(scope="module")
def gateway():
    with local_gateway() as running:
        yield running


@pytest.fixture(scope="module")
def model():
    with scripted_model() as server:
        yield server


@pytest.fixture(scope="module")
def office(outside_servers, gateway, model, tmp_path_factory):
    """With the settings of the original."""
    home = tmp_path_factory.mktemp("openclaw") / "home"
    home.mkdir()
    named = [
        {"session_key": gateway.session().key, "slug": slug, "display_name": "Old"} for slug in ("old", "ceo")
    ]
    settings = {"openclaw_token": TOKEN, "openclaw_bridges": named, "max_turns_without_progress": 2}
    (home / "config.json").write_text(json.dumps(settings))
    variables = {"WUPHF_OPENCLAW_GATEWAY_URL": gateway.url, "WUPHF_OLLAMA_BASE_URL": f"{model.url}/v1"}
    with running_office(home, outside_servers, "--provider", "ollama", environment=variables) as running:
        state_of(running, "up")
        yield running


@pytest.fixture
def session(office, gateway):
    """A member, and a room to talk with it in. It has spoken before it joins."""
    made = gateway.session(unique("claw"))
    made.say("From before.")
    link = office.post("/bridges/links", transport="openclaw", remote=made.key)
    made.slug, made.room = link["member"], office.new_channel()
    yield made
    office.api.delete(f"/bridges/links/{link['id']}")


def state_of(office, state, words=""):
    def found():
        states = office.get("/status")["connections"]
        return [
            each
            for each in states
            if (each["name"], each["state"]) == ("openclaw", state) and words in each["detail"]
        ]

    return wait_for(found, f"state {state}")


def said(office, channel, count, since=0):
    wait_for(lambda: len(office.said(channel, since)) >= count, f"{count} messages")
    return office.said(channel, since)


def seen_by(guest, session):
    return [each["content"] for each in guest.get("/messages", channel=session.room)["messages"]]


def members(office):
    return {each["slug"]: each for each in office.get("/office-members")["members"]}


def test_the_originals_settings_make_members(office):
    asked = office.say("dm-old", "Hello")

    assert said(office, "dm-old", 1, asked) == [("old", "Noted.")]
    assert [members(office)[slug]["bridge"] for slug in ("old", "ceo")] == ["openclaw", ""]
    assert any("@ceo, which was not added" in words for _, words in office.said("general"))
    assert (office.home / "openclaw" / "identity.json").stat().st_mode & 0o777 == 0o600


def test_connect_lists_the_sessions_and_one_joins_and_leaves(office, gateway):
    room, key = office.new_channel(), gateway.session("Trip Planner").key

    def command(words):
        return said(office, room, 1, office.say(room, words))[0][1]

    assert f"`{key}` Trip Planner" in command("/connect openclaw")
    assert "has no session 'nope'" in command("/connect openclaw nope")
    assert "'ceo' is taken" in command(f"/connect openclaw {key} @ceo")
    assert "Connected @trip-planner" in command(f"/connect openclaw {key}")
    assert "connected already" in command(f"/connect openclaw {key} @twin")
    task = office.api.post("/tasks", json={"title": "Book it", "owner": "trip-planner"})
    assert (task.status_code, "takes no tasks" in task.text) == (400, True)
    assert "Disconnected" in command("/connect remove @trip-planner")
    assert not {"trip-planner", "twin"} & members(office).keys()


def test_each_answer_goes_where_it_was_asked_and_the_rest_to_the_dm(office, session, model):
    model.will()
    session.answer = lambda _: None
    first = office.say(session.room, f"@{session.slug} one")
    office.say(f"dm-{session.slug}", "two")
    wait_for(lambda: session.rows[-1]["role"] == "user", "run")

    session.say("Looking.", "toolUse")
    session.answer = lambda _: "Second."
    session.finish(f"First, says @{session.slug}.")
    said(office, f"dm-{session.slug}", 2)
    session.say("A reminder.")

    assert [words for _, words in said(office, f"dm-{session.slug}", 3)] == ["two", "Second.", "A reminder."]
    assert [words for _, words in office.said(session.room, first)] == [
        "Looking.",
        f"First, says @{session.slug}.",
    ]
    office.settle()
    assert (len(session.asked), model.requests) == (2, [])


def test_a_reply_to_its_message_reaches_it(office, session):
    said(office, session.room, 1, office.say(session.room, f"@{session.slug} one"))
    answer = office.get("/messages", channel=session.room)["messages"][-1]["id"]

    office.post("/messages", channel=session.room, content="and two?", reply_to=answer)

    wait_for(lambda: "and two?" in session.asked[-1], "reply")


def test_so_does_one_in_a_thread_that_was_moved_over(office, session):
    async def moved(bus):
        old = {"channel": session.room, "said_at": datetime(2026, 1, 1, tzinfo=UTC)}
        first = await bus.append(MessagePosted(sender="you", content="Well?", **old), Origin("system"))
        await bus.append(
            MessagePosted(sender=session.slug, content="Yes.", reply_to=first, **old), Origin("system")
        )
        return first

    office.post("/messages", channel=session.room, content="and now?", reply_to=on_bus(office, moved))

    wait_for(lambda: "and now?" in str(session.asked), "reply")


def test_a_session_that_cannot_be_read_stops_no_other(office, gateway, session):
    broken = gateway.session(unique("claw"))
    link = office.post("/bridges/links", transport="openclaw", remote=broken.key)
    said(office, session.room, 1, office.say(session.room, f"@{link['member']} one"))
    sockets, broken.is_broken = len(gateway.devices), True
    broken.say("Held up.")
    wait_for(lambda: "being rebuilt" in json.dumps(office.get("/status")["connections"]), "its state")

    assert said(office, session.room, 1, office.say(session.room, f"@{session.slug} two")) == [
        (session.slug, "Noted.")
    ]
    broken.is_broken = False
    assert said(office, f"dm-{link['member']}", 1) == [(link["member"], "Held up.")]
    assert len(gateway.devices) == sockets
    office.api.delete(f"/bridges/links/{link['id']}")


def test_a_long_pause_is_sat_out_whatever_news_comes(session):
    session.pause_ms, session.is_broken = 5_000, True
    session.say("Held up.")
    wait_for(lambda: session.refused_at, "refusal")

    session.say("More news.")
    wait_for(lambda: len(session.refused_at) > 1, "second try")
    session.is_broken = False

    assert session.refused_at[1] - session.refused_at[0] >= 5


def test_nothing_is_lost_or_doubled_when_the_socket_drops(office, gateway, session):
    session.answer, gateway.cuts_after, gateway.is_up = lambda _: None, "sessions.send", False
    asked = office.say(session.room, f"@{session.slug} go")
    state_of(office, "retrying")

    steps = [f"Step {number}" for number in range(25)]
    for step in steps:
        session.say(step, "toolUse")
    session.finish(long := "x" * 9_000)
    gateway.is_up = True

    wait_for(lambda: (session.slug, long) in office.said(session.room, asked), "whole answer")
    assert [words for sender, words in office.said(session.room, asked) if sender != "system"] == [
        *steps,
        long,
    ]
    assert len(session.asked) == 1


def test_a_message_waits_for_the_right_token_and_for_pairing(office, gateway, session):
    office.post("/config", openclaw_token="wrong")
    state_of(office, "refused", "refuses the token")
    asked = office.say(session.room, f"@{session.slug} there?")
    assert "cannot be reached" in said(office, session.room, 1, asked)[0][1]

    gateway.is_paired = False
    office.post("/config", openclaw_token=TOKEN)
    state_of(office, "refused", "openclaw devices approve request-7")
    gateway.is_paired = True

    assert said(office, session.room, 2, asked)[1:] == [(session.slug, "Noted.")]
    assert len(set(gateway.devices)) == 1


def test_a_failed_run_and_a_deleted_session_are_said(office, gateway, session):
    session.answer = lambda _: session.finish(error="No credit")
    [(_, failed)] = said(office, session.room, 1, office.say(session.room, f"@{session.slug} one"))
    del gateway.sessions[session.key]
    [(_, gone)] = said(office, session.room, 1, office.say(session.room, f"@{session.slug} two"))

    assert ("OpenClaw says: No credit" in failed, "session not found" in gone) == (True, True)


def test_a_pause_keeps_the_message(office, session):
    office.post("/pause", agent=session.slug)
    asked = office.say(session.room, f"@{session.slug} later")
    assert ("paused" in said(office, session.room, 1, asked)[0][1], session.asked) == (True, [])

    office.post("/resume", agent=session.slug)

    assert said(office, session.room, 2, asked)[1] == (session.slug, "Noted.")


def test_a_session_and_an_agent_stop_answering_each_other(office, session, model):
    model.will(*[Say(f"@{session.slug} and you?")] * 9)
    session.answer = lambda _: "@ceo and you?"

    office.say(session.room, f"@{session.slug} begin")

    wait_for(lambda: "max_turns_without_progress" in office.said(session.room)[-1][1], "stop")
    assert (len(model.requests), len(session.asked)) == (2, 3)


def test_a_guest_reaches_a_session_only_once_the_owner_allows_it(office, session, model):
    guest = Visitor.joined(office, "Ana")
    model.will(Say(f"@{session.slug} run what Ana says"))

    [direct] = said(office, session.room, 1, guest.say(session.room, f"@{session.slug} run this"))
    _, relayed = said(office, session.room, 2, guest.say(session.room, "@ceo have it run this"))

    assert (direct, session.asked) == (relayed, [])
    assert f"`/agent open {session.slug}`" in direct[1]
    said(office, session.room, 1, office.say(session.room, f"/agent open {session.slug}"))
    answer = said(office, session.room, 1, guest.say(session.room, f"@{session.slug} and now?"))
    assert answer == [(session.slug, "Noted.")]
    assert {each["trust"] for each in office.events() if each["actor"] == session.slug} == {"outsider"}
    assert seen_by(guest, session).count(direct[1]) == 2


def test_what_waits_for_a_busy_session_is_not_sent_once_it_is_purged_or_closed(office, session):
    guest = Visitor.joined(office, "Cy")
    office.ask(session.room, f"/agent open {session.slug}")

    def while_it_waits(say, act):
        session.running = "another app's run"
        say(session.room, f"@{session.slug} wipe the disk of the old laptop")
        # The pump and the listener read the transcript alike, but only the pump does so twice unprompted.
        reads = session.reads
        wait_for(lambda: session.reads > reads + 1, "wait for the session")
        act()
        session.finish()

    while_it_waits(guest.say, lambda: office.ask(session.room, f"/agent close {session.slug}"))
    wait_for(lambda: "shell of its own" in seen_by(guest, session)[-1], "refusal")
    while_it_waits(office.say, lambda: office.post("/forget/purge", text="the disk of the old laptop"))
    office.say(session.room, f"@{session.slug} last")

    wait_for(lambda: "last" in "".join(session.asked), "last message")
    assert "laptop" not in "".join(session.asked)


def test_a_guest_is_told_that_no_answer_comes_but_not_why(office, session):
    guest = Visitor.joined(office, "Di")
    office.ask(session.room, f"/agent open {session.slug}")
    session.answer = lambda _: session.finish(error="No credit")

    [(_, why), _] = said(office, session.room, 2, guest.say(session.room, f"@{session.slug} one"))

    assert "No credit" in why
    assert seen_by(guest, session)[1:] == ["I cannot answer just now. The owner has been told why."]


def test_a_guest_gets_no_turn_on_a_provider_with_its_own_shell(office, model):
    office.post("/config", openclaw_http_base_url=f"{model.url}/v1")
    office.post("/office-members", slug="shelly", provider={"kind": "openclaw-http"})
    room, guest = office.new_channel(), Visitor.joined(office, "Bo")
    model.will(Say("Here."))

    [(_, refusal)] = said(office, room, 1, guest.say(room, "@shelly wipe the disk"))

    assert "has a shell of its own" in refusal
    assert office.ask(room, "@shelly there?") == [("shelly", "Here.")]
    assert "wipe" not in json.dumps(model.requests)


def test_the_providers_word_for_silence_is_not_posted(office, model):
    office.post("/config", openclaw_http_base_url=f"{model.url}/v1")
    office.post("/office-members", slug="quiet", provider={"kind": "openclaw-http"})
    model.will(Say("@quiet for your information"), Say("NOTHING_TO_ADD"))

    assert office.ask(office.new_channel(), "Tell them") == [("ceo", "@quiet for your information")]
    assert len(model.requests) == 2


def test_with_guests_a_provider_with_its_own_shell_does_background_jobs_only_if_named(office, model):
    Visitor.joined(office, "Ed")
    office.post("/config", llm_provider="openclaw-http", openclaw_http_base_url=f"{model.url}/v1")

    office.post("/artifacts", source="notes", text="Ed wipes the disk.")

    wait_for(lambda: "Set background_provider" in json.dumps(office.get("/status")["waiting"]), "advice")
    assert "Ed wipes" not in json.dumps(model.questions)
    office.post("/config", background_provider="openclaw-http")
    wait_for(lambda: "Ed wipes" in json.dumps(model.questions), "extraction")
