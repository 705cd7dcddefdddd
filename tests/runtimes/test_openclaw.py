"""The real OpenClaw gateway, with a scripted model behind it: a session as a member, and as the provider."""

import json

import pytest

from tests.support.office import running_office
from tests.support.real_openclaw import TOKEN, real_gateway
from tests.support.scripted_model import Fail, Hold, Say, Use, scripted_model
from tests.support.waiting import wait_for
from wuphf_bridge.openclaw.gateway import opened
from wuphf_bridge.openclaw.identity import Identity
from wuphf_domain.errors import OfficeError


@pytest.fixture(scope="module")
def model():
    with scripted_model() as server:
        yield server


@pytest.fixture(scope="module")
def gateway(model, tmp_path_factory):
    with real_gateway(tmp_path_factory.mktemp("openclaw"), model.url) as starting:
        yield starting


@pytest.fixture(scope="module")
def office(outside_servers, gateway, tmp_path_factory):
    """It starts while the gateway does."""
    settings = {
        "OPENCLAW_GATEWAY_TOKEN": TOKEN,
        "WUPHF_OPENCLAW_GATEWAY_URL": gateway.url,
        "WUPHF_OPENCLAW_HTTP_BASE_URL": f"{gateway.http_url}/v1",
    }
    home, flags = tmp_path_factory.mktemp("office") / "home", ("--provider", "openclaw-http")
    with running_office(home, outside_servers, *flags, environment=settings) as running:
        gateway.wait_until_ready()
        yield running


@pytest.fixture(scope="module")
def claw(office):
    return office.post("/bridges/links", transport="openclaw", remote="new", member="claw")


def answer_to(office, asked, channel="general"):
    return wait_for(lambda: office.said(channel, asked), "answer")


def test_a_session_answers_a_mention_in_a_channel(office, model, claw):
    model.will(Use("tool_search", query="weather"), Say("Sunny, né?"))

    answer = answer_to(office, office.say("general", "@claw is /status for the weather?"))

    assert answer == [("claw", "Sunny, né?")]
    heard = model.requests[0]["messages"][-1]["content"]
    assert r'In #general, the owner wrote: "@claw is \/status for the weather?"' in heard


def test_a_long_answer_that_came_while_the_bridge_was_down_arrives_whole(office, model, claw):
    long = " ".join(f"w{number}" for number in range(2500))
    model.will(held := Hold(Say(long)))
    asked = office.say("dm-claw", "Count.")
    assert held.reached.wait(60)

    office.kill("bridge")
    held.released.set()

    # If the gateway is slow to admit the new bridge, the office says so first.
    answers = wait_for(
        lambda: [each for each in office.said("dm-claw", asked) if each[0] != "system"], "answer"
    )
    assert (answers, len(model.requests)) == ([("claw", long)], 1)


def test_a_failure_of_the_sessions_model_is_said(office, model, claw):
    model.will(Fail(400))

    [(sender, words)] = answer_to(office, office.say("general", "@claw again?"))

    assert (sender, words.startswith("@claw could not finish. OpenClaw says:")) == ("system", True)


def test_a_session_that_is_let_go_is_offered_again(office, claw):
    office.api.delete(f"/bridges/links/{claw['id']}").raise_for_status()

    assert claw["remote"] in office.get("/bridges/offers", transport="openclaw")["offers"]


def test_it_serves_a_turn_with_the_offices_tools(office, model):
    call = Use("tool_call", id="team_broadcast", args={"content": "We launch in March."})
    model.will(Use("tool_describe", id="team_broadcast"), call, Say("NOTHING_TO_ADD"))

    assert office.ask("dm-ceo", "When do we launch?") == [("ceo", "We launch in March.")]
    first, described, _ = model.requests
    assert all(words in json.dumps(first) for words in ("You are @ceo", "tool_call(id=NAME"))
    assert all(words in described["messages"][-1]["content"] for words in ("team_broadcast", '"properties"'))


@pytest.mark.parametrize(
    ("token", "signature", "words"),
    [("wrong", None, "refuses the token"), (TOKEN, "A" * 86, "device signature invalid")],
    ids=["token", "signature"],
)
async def test_it_checks_the_token_and_the_signature(office, gateway, tmp_path, token, signature, words):
    identity = Identity.kept_in(tmp_path / "identity.json")
    if signature:
        identity.sign = lambda _: signature

    with pytest.raises(OfficeError, match=words):
        async with opened(gateway.url, token, identity, print):
            pass
