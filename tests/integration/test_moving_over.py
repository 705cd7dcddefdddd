"""A home that the original has left, and the scripts that were written for it."""

import asyncio
import json
from datetime import UTC, datetime

import httpx2
import pytest

from tests.support import servers
from tests.support.office import running_office
from tests.support.original import STATE, leave
from wuphf_broker.moving_in import move_in
from wuphf_bus.aggregates import Aggregates
from wuphf_bus.bus import connect
from wuphf_bus.streams import OFFICE, STREAMS
from wuphf_cli.ports import free_port
from wuphf_domain.limits import REQUEST_BYTES
from wuphf_domain.moving.move import Saved
from wuphf_domain.moving.state import read_state

TOKEN, NEX_KEY = "the-scripts-own-token", "nex-key-of-the-flag"
CONFIG = {"blueprint": "niche-crm", "company_name": "Zeppelins", "unknown_here": [1]}


@pytest.fixture(scope="module")
def broker_port():
    return free_port()


@pytest.fixture(scope="module")
def moved(outside_servers, tmp_path_factory, broker_port):
    leave(home := tmp_path_factory.mktemp("moved") / "home")
    (home / "config.json").write_text(json.dumps(CONFIG))
    variables = {"WUPHF_BROKER_TOKEN_FILE": str(home.with_name("token-file")), "WUPHF_TURN_TIMEOUT": "4m"}
    flags = (
        f"-provider none --broker-port {broker_port} --no-nex --api-key {NEX_KEY} --memory-backend markdown"
    )
    (home / "token").write_text(TOKEN)
    with running_office(home, outside_servers, *flags.split(), environment=variables) as office:
        office.first_events = office.events()
        yield office


@pytest.fixture
def script(moved, broker_port):
    token = {"Authorization": f"Bearer {moved.home.with_name('token-file').read_text()}"}
    with httpx2.Client(
        base_url=f"http://127.0.0.1:{broker_port}", headers=token, trust_env=False, timeout=60
    ) as client:
        yield client


def test_team_and_policies_are_the_originals(moved):
    launch = next(each for each in moved.get("/channels")["channels"] if each["slug"] == "launch")

    assert [each["slug"] for each in moved.get("/office-members")["members"]] == ["ceo", "pm", "fe-dev"]
    assert (launch["members"], launch["disabled"]) == (["ceo", "pm", "fe-dev"], ["fe-dev"])
    assert [each["rule"] for each in moved.get("/policies")["policies"]] == ["Never ship on Fridays."]
    assert not moved.get("/onboarding")["is_due"]


def test_chat_keeps_its_threads_reactions_and_times(moved):
    first, second, third, *_ = moved.get("/messages", channel="general", since_id=0)["messages"]

    assert (first["from"], first["reply_count"]) == ("you", 2)
    assert first["timestamp"].startswith("2026-03-02T09:01:00")
    assert second["reactions"] == [{"emoji": "🎉", "from": "you"}]
    assert (third["from"], third["content"], third["reply_to"]) == ("human:ana", "Grüße, 東京!", first["id"])
    assert moved.said("dm-pm") == [("you", "Between us")]
    assert moved.search("zeppelin", type="message")


def test_nothing_old_wakes_an_agent_or_runs_a_command(moved):
    kinds = {event["type"].split(".")[1] for event in moved.first_events}

    assert kinds & {"message", "task"}
    assert not kinds & {"agent", "turn", "desk", "controls"}
    assert "Do it twice" not in str(moved.get("/tasks"))
    assert not list(moved.wiki.glob("wiki/artifacts/*/*"))


def test_what_changed_is_reported_in_chat_and_in_the_terminal(moved):
    [report] = [text for _, text in moved.said("general") if text.startswith("Moved in")]

    assert "messages: 8, tasks: 4, open requests: 1, policies: 1" in report
    assert "`fe_dev → fe-dev`" in report
    assert "fe_dev → fe-dev" in moved.output


def test_tasks_and_requests_go_on_from_where_they_were(moved):
    notes, ship, name, price = moved.get("/tasks", include_done=True)["tasks"]
    [request] = moved.get("/requests")["pending"]
    assert [each["status"] for each in (notes, ship, name, price)] == [
        "in_progress",
        "blocked",
        "done",
        "open",
    ]
    assert "branch wuphf-1" in notes["details"]
    assert [each["label"] for each in request["options"]] == ["Blue", "Red"]

    moved.post("/tasks", action="complete", id=notes["id"])
    moved.post("/requests/answer", id=request["id"], choice_id="1")
    moved.settle()

    assert {turn["agent"] for turn in moved.get("/turns")["turns"]} == {"fe-dev", "pm"}


def test_its_files_stay_and_the_flags_hold(moved):
    config = moved.get("/config")
    holders = [
        path for path in moved.home.rglob("*") if path.is_file() and NEX_KEY.encode() in path.read_bytes()
    ]

    assert json.loads((moved.home / "team/broker-state.json").read_text()) == STATE
    assert json.loads((moved.home / "config.json").read_text()) == CONFIG | {"memory_backend": "markdown"}
    assert (config["no_nex"], config["turn_timeout"], bool(config["api_key"])) == (True, 240, True)
    assert NEX_KEY not in f"{config}{moved.output}"
    assert [(path.name, path.stat().st_mode & 0o777) for path in holders] == [("wuphf_api_key", 0o600)]


def test_slash_command_from_the_command_line(moved):
    assert (
        "Never ship on Fridays."
        in json.loads(moved.cli("--cmd", "policies", "--format", "json").stdout)["answer"]
    )


def test_broker_port_takes_calls_as_scripts_send_them(moved, script):
    note = {"from": "you", "title": "Build", "content": "ist grün", "kind": "automation", "reply_to": ""}
    page = {"path": "team/blimps.md", "content": "Blimps float in 東京.", "expected_sha": ""}

    posted = script.post("/messages", content=json.dumps(note | {"tagged": None})).json()["id"]
    assert script.post("/wiki/write-human", json=page).status_code == 200
    assert script.post("/wiki/write-human", json=page).status_code == 409
    moved.settle()

    assert moved.said("general", posted - 1)[0] == ("you", "**Build**\n\nist grün")
    assert script.get("/wiki/search?pattern=東京").json()["hits"][0]["snippet"] == page["content"]
    assert script.get("/channel-members?channel=launch").json() == moved.get("/members", channel="launch")
    assert script.get("/api/messages?since_id=&viewer_slug=ceo").status_code == 200


def test_broker_port_has_the_same_guards(script):
    assert script.get("/channels", headers={"Origin": "http://example.test"}).status_code == 403
    assert script.get("/channels", headers={"Host": "example.test"}).status_code == 403
    assert script.post("/messages", json={"content": "Hi", "misspelt": 1}).status_code == 400
    assert script.post("/messages", content=iter([b" " * (REQUEST_BYTES + 1)])).status_code == 413
    del script.headers["Authorization"]

    assert script.get("/health").json() == {"status": "ok"}
    assert script.get("/channels", params={"token": TOKEN}).status_code == 200
    for refused in ("/channels", "/channels?token=wrong", "/wiki/search?pattern=x", "/", "/api/config"):
        assert script.get(refused).status_code == 401
    assert "No route hands out the token" in script.get("/web-token").json()["message"]


def test_later_start_takes_nothing_in_again(moved):
    moved.api.delete(f"/policies/{moved.get('/policies')['policies'][0]['id']}")
    moved.settle()
    before = moved.said("general")

    moved.kill("broker")
    moved.settle()

    assert (moved.said("general"), moved.get("/policies")["policies"]) == (before, [])


class Crash(Exception):
    pass


async def test_crash_after_any_step_doubles_nothing_even_once_the_server_has_forgotten_the_ids(monkeypatch):
    saved = Saved("state.json", read_state(json.dumps(STATE).encode()), datetime.now(UTC))

    async def all_stored(bus):
        stored = [await bus.jetstream.get_msg(OFFICE, n + 1) for n in range(await bus.head(OFFICE))]
        return [json.loads(each.data)["data"] for each in stored]

    async def start_empty(bus):
        await bus.jetstream.delete_stream(OFFICE)
        await bus.jetstream.add_stream(STREAMS[0])

    with servers.nats() as url:
        async with connect(url, "test") as bus:
            await asyncio.gather(*(move_in(bus, Aggregates(bus), saved, "") for _ in range(2)))
            by_two_brokers, store = await all_stored(bus), bus.store
            await start_empty(bus)

            async def store_and_crash(envelope, body, headers):
                headers.pop("Nats-Msg-Id", None)
                await store(envelope, body, headers)
                raise Crash

            monkeypatch.setattr(bus, "store", store_and_crash)
            for _ in by_two_brokers:
                with pytest.raises(Crash):
                    await move_in(bus, Aggregates(bus), saved, "")
            await move_in(bus, Aggregates(bus), saved, "")

            assert await all_stored(bus) == by_two_brokers
