"""Invites, the ways in, and being cut off."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import httpx2
import psutil
import pytest

from tests.support.guests import GATE, TUNNEL, Visitor, events_of
from tests.support.waiting import wait_for


def refusal(response):
    return response.status_code, response.json()["message"]


def state_of(office, name):
    return next((each for each in office.get("/status")["connections"] if each["name"] == name), None)


@pytest.fixture
def tunnel(office):
    yield lambda: office.post("/share/invites", via="tunnel", confirmed=True)
    office.post("/share/stop")


def test_the_command_invites_lists_promotes_and_revokes(office, room):
    invite = json.loads(office.cli("share", "--bind", GATE, "--json").stdout)
    visitor = Visitor(invite["url"].partition("/join/")[0])
    joined = visitor.knock(invite, display_name="李 Zoë")
    visitor.say(room, "Hello")

    assert {"HttpOnly", "SameSite=strict"} <= set(joined.headers["set-cookie"].split("; "))
    assert office.said(room)[0] == ("human:li-zoe", "Hello")
    assert "李 Zoë" in office.cli("share", "list").stdout
    office.cli("share", "promote", "li-zoe")
    assert visitor.get("/whoami")["actor"] == "member:li-zoe"
    office.cli("share", "revoke", "li-zoe")
    assert visitor.api.get("/channels").status_code == 401
    assert "no guest 'nobody'" in office.cli("share", "revoke", "nobody", check=False).stderr
    assert "add --yes" in office.cli("share", "--tunnel", check=False).stderr

    back = Visitor.joined(office, "Someone else", guest="li-zoe")
    assert back.actor == "human:li-zoe"
    assert visitor.api.get("/channels").status_code == 401


def test_an_invite_admits_one_of_those_who_race_for_it_and_their_repeat(office):
    invite = office.post("/share/invites", bind=GATE)
    base = invite["url"].partition("/join/")[0]

    def knock(key):
        return Visitor(base).knock(invite, {"Idempotency-Key": key}, display_name=key)

    with ThreadPoolExecutor() as pool:
        answers = dict(zip("abc", pool.map(knock, "abc"), strict=True))

    [winner] = [key for key, answer in answers.items() if answer.is_success]
    assert all("has been used" in refusal(answers[key])[1] for key in answers.keys() - {winner})
    assert knock(winner).headers["set-cookie"] == answers[winner].headers["set-cookie"]
    assert invite["url"].rpartition("-")[2] not in json.dumps(office.events())


def test_revoking_ends_the_stream_and_every_route(office, guest, room):
    with guest.api.stream("GET", "/events") as stream:
        events = events_of(stream)
        assert next(events)[0] == "ready"
        office.api.delete(f"/guests/{guest.slug}").raise_for_status()
        office.say(room, "After they have gone")
        assert "After they have gone" not in str(list(events))

    assert refusal(guest.api.post("/messages", json={"channel": room, "content": "Hi"}))[0] == 401


def test_no_token_works_at_the_guests_address(office, guest):
    client_token = office.post("/clients", name="outside-agent")["token"]
    for token, route in ((office.token, "/config"), (client_token, "/mcp"), ("none", "/openapi.json")):
        stranger = Visitor(
            str(guest.api.base_url).removesuffix("/api/"), {"Authorization": f"Bearer {token}"}
        )
        assert stranger.api.post(route, json={}).status_code == 401
    assert guest.api.get("/channels", headers={"Origin": "https://example.com"}).status_code == 403
    assert guest.api.post("/join/x", content=b" " * 5000).status_code == 413


def test_sharing_outlives_the_broker_until_it_is_stopped(office, guest):
    unused = office.post("/share/invites")
    office.kill("broker")
    assert wait_for(lambda: guest.api.get("/whoami").is_success, "guest's address")
    office.settle()
    assert state_of(office, "share")["state"] == "up"

    sharing = office.post("/share/stop")

    assert {each["id"]: each["state"] for each in sharing["invites"]}[unused["id"]] == "withdrawn"
    assert state_of(office, "share") is None
    with pytest.raises(httpx2.TransportError):
        guest.get("/whoami")


def test_the_owners_own_proxy_takes_a_passcode(office):
    assert "WUPHF_ALLOWED_HOSTS" in office.cli("share", "--url", "https://example.com", check=False).stderr
    invite = office.post("/share/invites", via="proxy", url="http://office.test/")
    visitor = Visitor(office.url, {"Host": "office.test"})

    assert visitor.knock(invite, display_name="Cy", passcode=invite["passcode"]).is_success
    assert visitor.api.get("/config").status_code == 403
    assert office.get("/share")["addresses"]["proxy"] == "http://office.test"

    with visitor.api.stream("GET", "/events") as stream:
        events = events_of(stream)
        next(events)
        office.post("/share/stop")
        list(events)
    assert "not sharing" in visitor.api.get("/channels").text
    office.post("/share/invites", via="proxy", url="http://office.test/")
    assert visitor.get("/channels")


def test_cloudflared_is_not_run_unless_agreed_to_fetched_and_as_pinned(office, edge, tunnel):
    def opening(**wish):
        return refusal(office.api.post("/share/invites", json={"via": "tunnel", **wish}))

    (office.home / "servers").mkdir(exist_ok=True)
    (office.home / "servers/cloudflared.download").write_bytes(edge.program + b"# altered on disk\n")
    (edge.folder / "started").unlink(missing_ok=True)
    assert "passes through Cloudflare" in opening()[1]
    for download, cause in (((503, b""), "answered 503"), ((200, edge.program + b"#"), "not the pinned")):
        edge.download = download
        assert cause in opening(confirmed=True)[1]
        assert cause in state_of(office, "tunnel")["detail"]
    assert not (edge.folder / "started").exists()

    edge.download = (200, edge.program)
    (edge.folder / "refuse").touch()
    assert "429 Too Many Requests" in opening(confirmed=True)[1]
    (edge.folder / "refuse").unlink()
    assert tunnel()["url"].startswith(f"{TUNNEL}/join/")
    assert not [name for name in edge.started["env"] if name.startswith("WUPHF")]


def test_tries_are_limited_for_each_address_and_each_invite(office, edge, tunnel):
    invite, other = tunnel(), tunnel()
    wrong = f"{(int(invite['passcode']) + 1) % 10**6:06}"
    guesser = edge.visitor("198.51.100.7")

    answers = [refusal(guesser.knock(invite, display_name="Eve", passcode=wrong)) for _ in range(5)]

    assert answers[0] == (400, "The passcode is wrong. Tries left for this invite: 4.")
    assert "locked" in answers[-1][1]
    assert refusal(guesser.knock(other, display_name="Eve", passcode=other["passcode"]))[0] == 429
    elsewhere = edge.visitor("198.51.100.8")
    assert "locked" in refusal(elsewhere.knock(invite, display_name="Di", passcode=invite["passcode"]))[1]
    assert (
        "Secure"
        in elsewhere.knock(other, display_name="Di", passcode=other["passcode"]).headers["set-cookie"]
    )


def test_through_a_tunnel_events_come_in_answers_that_end(office, edge, tunnel, room):
    invite, visitor = tunnel(), edge.visitor("198.51.100.9")
    joined = visitor.knock(invite, display_name="Flo", passcode=invite["passcode"])
    visitor.api.headers["Cookie"] = joined.headers["set-cookie"].partition(";")[0]

    def piece(**headers):
        answer = visitor.api.get("/events", headers=headers)
        return list(events_of(answer)), answer.text.rpartition("id: ")[2].strip()

    first, position = piece()
    office.say(room, "Between two answers")
    second, _ = piece(**{"Last-Event-ID": position})

    assert [name for name, _ in first] == ["ready", "more"]
    assert [data["content"] for _, data in second if data.get("from") == "you"] == ["Between two answers"]


def test_a_tunnel_that_ends_is_shown_and_none_outlives_its_broker(office, edge, tunnel):
    tunnel()
    os.kill(edge.started["pid"], signal.SIGKILL)
    wait_for(lambda: state_of(office, "tunnel")["state"] == "refused", "word of the tunnel's end")
    assert "tunnel" not in office.get("/share")["addresses"]

    tunnel()
    second = psutil.Process(edge.started["pid"])
    office.kill("broker")
    office.settle()

    assert not second.is_running() or second.status() == psutil.STATUS_ZOMBIE
    assert state_of(office, "tunnel") is None
