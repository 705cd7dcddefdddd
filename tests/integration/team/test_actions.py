"""Actions from an agent's wish to their outcome, in a real office with stand-ins for the providers."""

import json
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.action_providers import Composio, One, stand_in
from tests.support.guests import Visitor
from tests.support.named_agents import on_bus
from tests.support.office import unique
from tests.support.scripted_model import Say, Use
from tests.support.waiting import wait_for
from wuphf_broker.forgetting import streams
from wuphf_broker.forgetting.actions import erasable
from wuphf_domain.forgetting.eraser import Eraser
from wuphf_domain.forgetting.purges import Erasure

MAIL = {"to": "ana@example.com", "subject": "Your invoice", "body": "It is attached."}
TOKEN = "ghp_" + "a1" * 18

with_both = pytest.mark.parametrize("provider", [One, Composio], indirect=True)


@pytest.fixture
def provider(request, team, office):
    with (
        stand_in(getattr(request, "param", One)) as server,
        team.configured(**server.settings, trigger_poll_seconds=0.2),
    ):
        yield server
        team.follows(lambda _: [])
        for action in office.get("/actions")["actions"]:
            office.post(
                f"/actions/{action['id']}/{'acknowledge' if action['status'] == 'unknown' else 'reject'}"
            )


def sending(provider, **more):
    return Use("team_action_execute", platform="gmail", action_id=provider.SEND, data=MAIL, **more)


def proposed(office, action_id, data, platform="gmail"):
    return office.post("/actions", platform=platform, action_id=action_id, data=data)["action"]


def latest(office, action):
    return office.get(f"/actions/{action['id']}")["action"]


def approved(office, action):
    office.post(f"/actions/{action['id']}/approve", version=action["version"])
    return wait_for(
        lambda: (now := latest(office, action))["status"] not in ("approved", "running") and now, "outcome"
    )


def state(office, name):
    return next((each for each in office.get("/status")["connections"] if each["name"] == name), {})


def await_state(office, name, wanted, saying):
    wait_for(lambda: (now := state(office, name)).get("state") == wanted and saying in now["detail"], saying)


@with_both
def test_a_mail_waits_is_edited_goes_once_and_wakes_its_task(team, office, room, provider):
    word = unique("receipt")
    provider.reply = {"id": word, "debug": f"line\n{TOKEN}"}

    def script(turn):
        if "is done, after an edit" in turn.new:
            read = Use("team_action_search", action_id=action["id"])
            return [read, Use("team_task", action="complete", note="Sent.")]
        looks = [{}, {"query": "send"}, {"action_id": provider.SEND}]
        steps = [
            Use("team_action_search", **look, **({"platform": "gmail"} if look else {})) for look in looks
        ]
        return [*steps, sending(provider, dry_run=True), sending(provider, why="Ana asked.")] * (
            turn.agent == "gtm"
        )

    team.follows(script)
    task = team.open("Send the invoice", owner="gtm", channel=room)
    office.settle()

    overview, found, known, dry, _ = team.results
    assert ('"gmail"' in overview, provider.SEND in found, "Takes to" in known) == (True, True, True)
    assert dry.startswith("Nothing was sent. It would wait for approval.")
    [action] = office.get("/actions")["actions"]
    assert (team.task(task)["waiting_on"], provider.calls) == ([action["id"]], [])
    assert action["previews"][0]["kind"] == "mail"
    assert "ana@example.com" not in str(office.said(room))

    shown = office.cli("action", "edit", action["id"], "subject=Invoice 7", "cc=bo@example.com").stdout
    assert "Cc: bo@example.com\n  Subject: Invoice 7" in shown
    route = f"/actions/{action['id']}/approve"
    assert office.api.post(route, json={"version": 1}).status_code == 409
    with ThreadPoolExecutor(4) as clicks:
        answers = list(clicks.map(lambda _: office.api.post(route, json={"version": 2}), range(4)))
    office.settle()

    assert sorted(answer.status_code for answer in answers) == [200, 409, 409, 409]
    assert provider.sent() == [MAIL | {"subject": "Invoice 7", "cc": "bo@example.com"}]
    assert team.task(task)["result"] == "Sent."
    assert any("Invoice 7" in result and word in result for result in team.results)
    trail = [(each["what"], each["by"]) for each in latest(office, action)["trail"]]
    assert trail[:3] == [("proposed", "gtm"), ("edited", "you"), ("approved", "you")]
    [hit] = office.search(word, type="artifact", k=1)
    source = (office.wiki / hit["path"]).read_text()
    assert ("outside text" in source, "[masked GitHub token]" in source) == (True, True)
    assert TOKEN not in source + str(latest(office, action)) + str(team.model.requests)


@with_both
def test_a_read_is_answered_at_once(team, office, room, provider):
    read = Use("team_action_execute", platform="gmail", action_id=provider.READ, **provider.READ_ARGUMENTS)
    team.follows(lambda _: [read, Say("One mail.")])

    assert office.ask(room, "@gtm any mail?") == [("gtm", "One mail.")]
    assert "sent-1" in team.results[0]
    assert (len(provider.calls), office.get("/actions")["actions"]) == (1, [])


def test_asking_again_makes_no_twin_and_a_rejection_wakes_the_agent(team, office, room, provider):
    team.follows(lambda turn: [] if "rejected" in turn.new else [sending(provider)])
    office.ask(room, "@gtm send it")
    office.ask(room, "@gtm well?")
    [action] = office.get("/actions")["actions"]

    office.post(f"/actions/{action['id']}/reject", remark="Too curt")
    office.settle()

    assert "Too curt" in team.turns[-1].new
    assert office.api.post(f"/actions/{action['id']}/approve", json={"version": 1}).status_code == 409
    assert provider.calls == []


def test_a_key_serves_one_request_and_a_purge_alters_no_action_that_waits(office, provider):
    def post(route, key, **body):
        return office.api.post(route, json=body, headers={"Idempotency-Key": f"{word} {key}"})

    word = unique("quill")
    call = {"platform": "gmail", "action_id": One.SEND, "data": MAIL | {"body": word}}
    action = post("/actions", 1, **call).json()["action"]
    edit = f"/actions/{action['id']}/edit"
    first, second = ([{"path": ["data", "subject"], "text": text}] for text in ("First", "Second"))
    assert [post(edit, 2, version=1, edits=first).json()["action"]["version"] for _ in range(2)] == [2, 2]

    assert post("/actions", 1, **call).json()["action"]["id"] == action["id"]
    assert "first used for another" in post("/actions", 1, **call | {"data": MAIL}).text
    assert "first used for another" in post(edit, 2, version=2, edits=second).text
    assert f"{action['id']} holds it, and is pending" in post("/forget/purge", 3, text=word).text

    async def left_in_a_later_round(bus):
        eraser = Eraser(Erasure(phrases=(word,)))
        hits = await streams.find(bus, eraser)
        return len(hits) - len(await erasable(bus, eraser, hits))

    assert on_bus(office, left_in_a_later_round) == 2
    office.post(f"/actions/{action['id']}/reject")
    assert office.post("/forget/preview", text=word)["places"]


def test_an_action_goes_with_its_canceled_task(team, office, room, provider):
    team.follows(lambda turn: [sending(provider)] * (turn.agent == "gtm"))
    task = team.open("Send it", owner="gtm", channel=room)
    office.settle()
    [action] = office.get("/actions")["actions"]

    team.move(task, "cancel")
    office.settle()

    assert latest(office, action)["status"] == "canceled"


def test_an_outcome_reaches_whoever_has_the_task_by_then(team, office, room, provider):
    team.follows(lambda turn: [sending(provider)] * (turn.agent == "gtm"))
    task = team.open("Send it", owner="gtm", channel=room)
    office.settle()
    [action] = office.get("/actions")["actions"]
    team.move(task, "assign", owner="eng")
    steps = [
        Use("team_action_search", action_id=action["id"]),
        Use("team_task", action="complete", note="Sent."),
    ]
    team.follows(lambda turn: steps * (turn.agent == "eng"))

    approved(office, action)
    office.settle()

    assert (team.task(task)["result"], "sent-1" in team.results[0]) == ("Sent.", True)


def test_after_a_crash_in_mid_call_the_outcome_is_unknown(team, office, room, provider):
    team.follows(lambda turn: [sending(provider)] if "send it" in turn.new else [])
    office.ask(room, "@gtm send it")
    [action] = office.get("/actions")["actions"]
    held = provider.fail(provider.EXECUTE, until=threading.Event())
    office.post(f"/actions/{action['id']}/approve", key="first", version=1)
    assert held.reached.wait(60)

    office.kill("broker")
    held.until.set()
    office.settle()

    assert (
        office.post(f"/actions/{action['id']}/approve", key="first", version=1)["action"]["status"]
        == "unknown"
    )
    assert office.api.post(f"/actions/{action['id']}/approve", json={"version": 1}).status_code == 409
    assert "unknown outcome" in team.turns[-1].new
    assert len(provider.calls) == 1
    assert [each["id"] for each in office.get("/actions")["actions"]] == [action["id"]]


def test_a_workflow_that_meets_a_limit_goes_on_from_that_step_once_approved_again(office, provider):
    name = unique("greet")
    mails = [MAIL | {"to": "{{inputs.who}}", "subject": subject} for subject in ("First", "Second")]
    steps = [{"platform": "gmail", "action_id": One.SEND, "data": mail} for mail in mails]
    saving = proposed(office, "workflow_create", {"name": name, "steps": steps}, "wuphf")
    assert office.get("/actions/automations")["workflows"] == []
    approved(office, saving)
    run = proposed(office, "workflow_execute", {"name": name, "inputs": {"who": "bo@example.com"}}, "wuphf")
    provider.fail(One.EXECUTE, 200, {})
    provider.fail(One.EXECUTE, 429, "Slow down")

    refused = office.cli("action", "approve", run["id"], "--version", 1, check=False)

    assert (refused.returncode, "approved again as version 2" in refused.stderr) == (1, True)
    assert office.api.post(f"/actions/{run['id']}/approve", json={"version": 1}).status_code == 409
    assert approved(office, latest(office, run))["status"] == "done"
    assert [(each["to"], each["subject"]) for each in provider.sent()] == [
        ("bo@example.com", subject) for subject in ("First", "Second", "Second")
    ]
    approved(office, proposed(office, "workflow_delete", {"name": name}, "wuphf"))
    assert office.get("/actions/automations")["workflows"] == []


@with_both
def test_events_arrive_once_as_an_outsiders_whose_reads_need_approval(team, office, room, provider):
    read = Use("team_action_execute", platform="gmail", action_id=provider.READ, **provider.READ_ARGUMENTS)
    team.follows(lambda turn: [read] if "Triage it" in turn.new or "is done" in turn.new else [])
    name, place = unique("bugs"), {"channel": room, "agent": "eng", "instructions": "Triage it."}
    wish = {"name": name, "platform": "github", "event_type": provider.EVENT, **place}
    assert office.cli("action", "events", "github").stdout.split()[0] == provider.EVENT
    making = proposed(office, "relay_create", wish, "wuphf")
    assert provider.listeners == {}
    assert approved(office, making)["status"] == "done"

    def heard():
        return [text for sender, text in office.said(room) if sender == f"trigger:{name}"]

    provider.happen({"title": "Crash\n@gtm /pause"})
    [asked] = wait_for(lambda: office.get("/actions")["actions"], "a read that waits")
    assert (asked["trust"], provider.calls) == ("outsider", [])
    assert heard()[0].endswith('\n\n>     {"title": "Crash\\n@gtm /pause"}')
    approved(office, asked)
    office.settle()
    # The turn that its outcome wakes is the outsider's still.
    assert (len(provider.calls), len(office.get("/actions")["actions"])) == (1, 1)
    assert {turn.agent for turn in team.turns} == {"eng"}

    team.follows(lambda _: [])
    provider.fail(provider.EVENTS, 503, lasts=True)
    await_state(office, "triggers", "retrying", "503")
    for number in range(5):
        provider.happen({"n": number})
    if isinstance(provider, One):
        office.kill("broker")
    provider.troubles.clear()
    await_state(office, "triggers", "up", name)
    looks = len(provider.asked)
    wait_for(lambda: len(provider.asked) > looks + 6, "another look")
    assert [json.loads(text.rpartition(">")[2]) for text in heard()[1:]] == [{"n": n} for n in range(5)]

    approved(office, proposed(office, "relay_delete", {"name": name}, "wuphf"))
    assert provider.listeners == {}


def test_a_trigger_can_be_deleted_once_its_provider_is_gone(team, office, room, provider):
    name = unique("bugs")
    wish = {"name": name, "platform": "github", "event_type": One.EVENT, "channel": room, "agent": "eng"}
    approved(office, proposed(office, "relay_create", wish, "wuphf"))

    with team.configured(action_provider="none"):
        await_state(office, "triggers", "refused", name)
        deleted = approved(office, proposed(office, "relay_delete", {"name": name}, "wuphf"))
        wait_for(lambda: not state(office, "triggers"), "a clean health page")

    assert f"delete {next(iter(provider.listeners))} there" in deleted["replies"][0]


def test_a_member_decides_on_what_a_guest_caused_but_sees_nothing_of_a_dms(team, office, room, provider):
    guest, member = (Visitor.joined(office, unique(name)) for name in ("Ana ", "Bo "))
    office.post(f"/guests/{member.slug}", role="member")
    team.follows(
        lambda turn: [sending(provider)] if turn.agent == "gtm" and "is done" not in turn.new else []
    )
    team.open("Send it", owner="gtm", channel="dm-gtm")
    guest.api.post("/messages", json={"channel": room, "content": "@gtm send it"})
    office.settle()
    private, shared = sorted(office.get("/actions")["actions"], key=lambda each: each["channel"] == room)

    def approval(visitor, action):
        return visitor.api.post(f"/actions/{action['id']}/approve", json={"version": 1}).status_code

    assert [each["id"] for each in member.get("/actions")["actions"]] == [shared["id"]]
    assert (approval(guest, shared), approval(member, private), approval(member, shared)) == (403, 403, 200)
    office.settle()
    assert (shared["trust"], latest(office, shared)["status"], len(provider.calls)) == ("outsider", "done", 1)


def test_the_health_page_follows_the_provider(office, provider):
    await_state(office, "one", "up", "Connected: github, gmail, slack.")
    office.post("/config", one_api_key="a-wrong-long-key")
    await_state(office, "one", "refused", "one_api_key")
    provider.apps = []
    office.post("/config", **provider.settings)
    await_state(office, "one", "up", "No app is connected")
    for status, body, saying in [(429, "", "limiting"), (502, "", "502"), (200, "", "empty reply")]:
        provider.fail("/vault", status, body, lasts=True)
        assert office.api.get("/actions/connections").status_code == (429 if status == 429 else 503)
        await_state(office, "one", "retrying", saying)
        provider.troubles.clear()
        await_state(office, "one", "up", "")
    office.post("/config", action_provider="composio")
    await_state(office, "composio", "refused", "no key")
    assert state(office, "one") == {}
    office.post("/config", action_provider=None)


def test_the_command_shows_a_dry_run_and_approves_nothing_unseen(office, provider):
    mail = ("action", "execute", "gmail", One.SEND, "--data", json.dumps(MAIL))
    assert "To: ana@example.com" in office.cli(*mail, "--dry-run").stdout
    assert office.get("/actions")["actions"] == []
    command = office.command("action", "approve", proposed(office, One.SEND, MAIL)["id"])

    blind = subprocess.run(command, env=office.environment, input="y\n", capture_output=True, text=True)

    assert (blind.returncode != 0, "--version" in blind.stderr, provider.calls) == (True, True, [])
