import json
import re
import subprocess
import sys
from itertools import count

import pytest

from tests.support.office import unique
from tests.support.scripted_model import Say, Use
from tests.support.team import scripted_team
from tests.support.telegram import BOT, DROPPED, EMPTY, RIVAL, TOKEN, error, local_telegram, too_many
from tests.support.waiting import wait_for

ABSENT = "absent"
BAD_GATEWAY = (502, b"<html>Bad Gateway</html>")


@pytest.fixture(scope="module")
def telegram():
    with local_telegram() as server:
        yield server


@pytest.fixture(scope="module")
def team(outside_servers, tmp_path_factory, telegram):
    settings = {"WUPHF_TELEGRAM_API_URL": telegram.url, "WUPHF_TELEGRAM_BOT_TOKEN": TOKEN}
    with scripted_team(
        tmp_path_factory.mktemp("telegram") / "home", outside_servers, environment=settings
    ) as made:
        made.office.post("/office-members", slug=ABSENT, role="Never answers")
        yield made


@pytest.fixture
def office(team):
    """No agent answers in a quiet channel, so all that crosses is the test's own."""
    team.office.post("/config", one_on_one=ABSENT)
    return team.office


def agents_answer(team, script):
    team.office.post("/config", one_on_one=None)
    team.follows(script)


class Paired:
    """A chat and a channel, once the bot has said that they are connected."""

    def __init__(self, office, chat, person, channel=None):
        self.office, self.chat, self.person = office, chat, person
        self.channel = channel or quiet_channel(office)
        code = code_for(chat, person)
        self.link = office.post("/bridges/links", transport="telegram", remote=code, channel=self.channel)
        chat.got.clear()

    def heard(self, last):
        """All that came in, once this has."""
        wait_for(
            lambda: last in (text for _, text in self.office.said(self.channel)), f"{last} in the office"
        )
        return [said for said in self.office.said(self.channel) if said[0].startswith("telegram:")]

    def got(self):
        """All that went out. A link keeps the order, so what has not come before a marker never will."""
        self.office.say(self.channel, marker := unique("marker"))
        wait_for(lambda: f"Owner: {marker}" in self.chat.got, "marker in the chat")
        return [text for text in self.chat.got if "marker" not in text]

    def trouble(self):
        return state_of(self.office, f"telegram.{self.link['id']}")


@pytest.fixture
def group(office, telegram):
    return Paired(office, telegram.group(), telegram.person(unique("Ana")))


def quiet_channel(office):
    channel = office.new_channel()
    for action in ("add", "disable"):
        office.post("/channel-members", action=action, channel=channel, slug=ABSENT)
    return channel


def code_for(chat, person):
    chat.got.clear()
    chat.says(person, "/start")
    return re.search(r"/connect telegram (\S+)", wait_for(lambda: chat.got, "pairing code")[0])[1]


def state_of(office, name="telegram"):
    found = (each for each in office.get("/status")["connections"] if each["name"] == name)
    return next((f"{each['state']}: {each['detail']}" for each in found), "")


def wait_for_state(read, start):
    return wait_for(lambda: (state := read()).startswith(start) and state, f"state '{start}'")


def test_a_group_is_paired_in_chat_and_an_agent_answers_it(team, office, telegram):
    chat, ana, channel = telegram.group("Launch"), telegram.person("Ana Núñez"), office.new_channel()
    chat.says(ana, "said before the pairing")
    chat.says(ana, new_chat_members=[BOT])
    [invitation] = wait_for(lambda: chat.got, "pairing code")

    answer = team.command(channel, invitation.splitlines()[-1].lower())
    assert f"Connected #{channel} and telegram's “Launch”" in answer

    agents_answer(
        team,
        lambda turn: (
            [Say(f"**Friday**, says {turn.agent}")] if wait_for(lambda: chat.typing, "typing") else []
        ),
    )
    chat.says(ana, "@office_bot @ceo when do we ship?")
    wait_for(lambda: len(chat.got) > 2, "answer")
    office.settle()

    assert office.said(channel)[2:] == [
        ("telegram:ana-nunez", "@ceo when do we ship?"),
        ("ceo", "**Friday**, says ceo"),
    ]
    assert chat.got[2:] == ["@ceo: Friday, says ceo"]
    assert "@office_bot" in state_of(office)


def test_a_private_chat_is_the_dm_and_strangers_are_not_heard(team, office, telegram):
    me, stranger = telegram.person("Me"), telegram.person("Me")
    dm, other = Paired(office, telegram.private(me), me, "dm-ceo"), telegram.private(stranger)
    agents_answer(team, lambda _: [Say("Hello")])

    code_for(other, stranger)
    other.says(stranger, "let me in")
    dm.chat.says(me, "/config set unsafe true")

    assert wait_for(lambda: dm.chat.got, "answer") == ["@ceo: Hello"]
    assert office.said("dm-ceo") == [("telegram:me", "/config set unsafe true"), ("ceo", "Hello")]
    assert (len(other.got), office.get("/config")["unsafe"]) == (1, False)


def test_a_code_works_once_and_a_removed_link_is_silent(office, telegram, group):
    chat, channel = telegram.group(), quiet_channel(office)
    order = {"transport": "telegram", "remote": code_for(chat, group.person), "channel": channel}
    link = office.post("/bridges/links", key="once", **order)
    assert office.post("/bridges/links", key="once", **order) == link
    assert office.api.delete(f"/bridges/links/{link['id']}").is_success

    again = office.api.post("/bridges/links", json=order)
    office.say(channel, "after the end")
    chat.says(group.person, "anyone?")
    group.chat.says(group.person, "later")
    group.heard("later")

    assert (again.status_code, "Each works once" in again.text) == (404, True)
    assert office.said(channel) == [("you", "after the end")]
    assert chat.got[-1] == "This chat is no longer connected to the office."


def test_a_channel_made_anew_does_not_inherit_the_link(office, group):
    office.post("/channels", action="remove", slug=group.channel)
    office.post("/channels", slug=group.channel)

    wait_for(lambda: group.link["id"] not in json.dumps(office.get("/bridges")), "end of the link")


def test_two_chats_on_one_channel_hear_each_other_and_not_themselves(office, telegram, group):
    namesake = telegram.person(group.person["first_name"])
    second = Paired(office, telegram.group(), namesake, group.channel)

    group.chat.says(group.person, "one")
    second.chat.says(namesake, "two")
    group.chat.says(group.person | {"first_name": "Renamed"}, "three")
    (first, _), (other, _), (renamed, _) = group.heard("three")

    assert first == renamed == f"telegram:{group.person['first_name'].lower()}" != other
    assert group.got() == [f"{other}: two"]
    assert second.got() == [f"{first}: one", f"{first}: three"]


def test_a_reply_to_an_agents_message_addresses_it(team, office, group):
    office.post("/office-members", slug=(member := unique("eng")), role="Builds")
    agents_answer(team, lambda _: [Say("Because")])

    group.chat.says(group.person, "why?", reply_to_message=group.chat.message(BOT, text=f"@{member}: Done"))

    wait_for(lambda: member in (turn.agent for turn in team.turns), "turn")
    office.settle()


def test_a_chat_gets_no_shell(team, office, group, tmp_path):
    repo = team.add_repo(tmp_path / "shop", {"a.txt": "one\n"})
    office.post("/office-members", slug=(shelly := unique("shelly")), provider={"kind": "openclaw-http"})
    office.post("/office-members", slug=(coder := unique("eng")), role="Builds")
    coding = Use("team_task", action="create", title="Change it", owner=coder, repo=repo)
    agents_answer(team, lambda turn: [] if turn.task else [coding])

    group.chat.says(group.person, f"@{shelly} @{coder} change the shop")
    wait_for(lambda: any("has a shell of its own" in text for text in group.chat.got), "refusal")
    office.settle()

    assert [(task["status"], task["trust"]) for task in team.tasks(group.channel)] == [
        ("blocked", "outsider")
    ]
    assert not any("workspace_shell" in turn.tools for turn in team.turns)


def test_text_stays_text_and_a_long_message_comes_in_order(office, group):
    lines = [f"line {number} <b>&amp; 😀😀" for number in range(500)]
    office.say(group.channel, "\n".join(lines))

    parts = group.got()
    assert len(parts) > 2
    assert "".join(part.removeprefix("Owner: ") for part in parts).splitlines() == lines


def test_no_secret_request_command_or_token_crosses(team, office, group):
    office.post("/secrets", name="CRM_KEY", value="plain-words-here")
    asking = Use("team_request", kind="secret", question="What is the payroll key?", secret_name="PAYROLL")
    agents_answer(team, lambda turn: [asking, Say("Well")] if "ask me" in turn.new else [Say("Well")])

    office.ask(group.channel, "@ceo ask me")
    office.post("/requests", action="cancel", id=team.pending()[0]["id"])
    office.settle()
    office.post("/config", one_on_one=ABSENT)
    office.ask(group.channel, "/config")
    group.chat.says(group.person, f"mine is {TOKEN}")
    office.say(group.channel, f"use plain-words-here or {TOKEN}")

    assert [text for text in group.got() if text != "@ceo: Well"] == [
        "Owner: @ceo ask me",
        "@ceo: I have a request for the owner, who can answer it in the office.",
        "Owner: use [secret CRM_KEY] or [secret telegram_bot_token]",
    ]
    group.heard("mine is [secret telegram_bot_token]")
    refused = office.api.post(
        "/messages", json={"channel": "general", "content": f"/connect telegram {TOKEN}"}
    )
    assert refused.status_code == 400


def test_retry_after_is_honoured(office, telegram, group):
    with telegram.failing("sendMessage", too_many(2)):
        office.say(group.channel, "patience")
        wait_for(lambda: re.match("retrying.*pause of 2 s", group.trouble()), "pause")

    assert group.got() == ["Owner: patience"]
    first, second, *_ = (at for _, asked, at in telegram.calls if "patience" in asked.get("text", ""))
    assert second - first >= 2
    wait_for(lambda: not group.trouble(), "end of the trouble")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (BAD_GATEWAY, "not answering (Bad Gateway (502))"),
        (EMPTY, "was empty"),
        (DROPPED, "not answering (RemoteProtocolError"),
    ],
)
def test_a_passing_fault_is_shown_and_loses_nothing(office, telegram, group, fault, cause):
    with telegram.failing("getUpdates", fault), telegram.failing("sendMessage", fault):
        group.chat.says(group.person, "in")
        office.say(group.channel, "out")
        assert cause in wait_for_state(lambda: state_of(office), "retrying")
        assert cause in wait_for_state(group.trouble, "retrying")

    assert len(group.heard("in")) == 1
    assert group.got() == ["Owner: out"]
    assert state_of(office).startswith("up")


def test_a_wrong_token_a_webhook_and_a_rival_are_named_and_lose_nothing(office, telegram, group):
    def given(token, state):
        office.post("/config", telegram_bot_token=token)
        return wait_for(lambda: state in (found := state_of(office)) and found, state)

    given("not a token", "refused: A bot's token is a number")
    group.chat.says(group.person, "in")
    office.say(group.channel, "out")
    assert "wrong" not in given("1:wrong", "refused: Telegram refuses the bot's token")
    with telegram.failing(
        "getUpdates", error(409, "Conflict: can't use getUpdates method while webhook is active")
    ):
        given(TOKEN, "refused: This bot has a webhook")
    with telegram.failing("getUpdates", RIVAL):
        given(f"{TOKEN} ", "retrying: Another program")
    given(TOKEN, "up")

    assert len(group.heard("in")) == 1
    assert group.got() == ["Owner: out"]


@pytest.mark.parametrize("kind", ["group", "private"])
def test_messages_wait_for_a_bot_that_is_kicked_or_blocked(office, telegram, group, kind):
    person = group.person
    shut = Paired(
        office, telegram.group() if kind == "group" else telegram.private(person), person, group.channel
    )

    shut.chat.bot_becomes("kicked", person)
    assert ("removed" if kind == "group" else "blocked") in wait_for_state(shut.trouble, "refused")
    office.say(group.channel, "meanwhile")
    assert group.got() == ["Owner: meanwhile"]
    wait_for(lambda: "Forbidden" in shut.trouble(), "refused message")
    shut.chat.bot_becomes("member", person)

    assert shut.got() == ["Owner: meanwhile"]
    assert not shut.trouble()


def test_what_is_purged_while_it_waits_does_not_go_out(office, group):
    group.chat.bot_becomes("kicked", group.person)
    wait_for_state(group.trouble, "refused")
    regretted = office.say(group.channel, "I should not have said this")
    wait_for(lambda: "Forbidden" in group.trouble(), "refused message")

    office.post("/forget/purge", message_id=regretted)
    group.chat.bot_becomes("member", group.person)

    assert group.got() == []


def test_a_text_that_telegram_refuses_is_reported_and_holds_up_no_other(team, office, telegram, group):
    telegram.fail("sendMessage", error(400, "Bad Request: ENTITIES_TOO_LONG"))
    refused = office.say(group.channel, "odd")

    assert group.got() == []
    assert team.notices(group.channel, f"Message {refused} did not cross")


def test_a_group_that_becomes_a_supergroup_stays_connected(group):
    group.chat = group.chat.upgraded(by=group.person)
    group.chat.says(group.person, "still here")

    group.heard("still here")
    assert group.got() == []


def test_a_supergroup_that_is_paired_anew_gets_each_message_once(office, group):
    anew = Paired(office, group.chat.upgraded(), group.person, group.channel)

    office.say(group.channel, "once")
    wait_for(lambda: group.link["id"] not in json.dumps(office.get("/bridges")), "end of the old link")

    assert anew.got() == ["Owner: once"]


def test_a_group_that_becomes_a_supergroup_before_its_code_is_used_is_heard(office, telegram, group):
    chat, channel = telegram.group(), quiet_channel(office)
    code = code_for(chat, group.person)
    chat = chat.upgraded(by=group.person)
    group.chat.says(group.person, "/pair with Bo on it")
    group.heard("/pair with Bo on it")

    link = office.post("/bridges/links", transport="telegram", remote=code, channel=channel)

    assert link["remote"]["id"] == str(chat.id)


def test_a_new_name_of_the_owner_is_used(team, office, group):
    def is_used():
        office.say(group.channel, "again")
        return "Zoë: again" in group.chat.got

    with team.configured(owner_name="Zoë"):
        wait_for(is_used, "new name")
    wait_for(lambda: office.say(group.channel, "back") and "Owner: back" in group.chat.got, "old name")


def test_what_the_old_group_said_is_heard_after_a_send_has_found_the_new(office, telegram, group):
    with telegram.failing("getUpdates", BAD_GATEWAY):
        group.chat.says(group.person, "last words")
        group.chat = group.chat.upgraded()
        assert group.got() == []

    group.heard("last words")


def test_an_unreadable_update_or_ids_that_start_anew_stop_nothing(telegram, group):
    telegram.publish(message={"message_id": 1})
    group.chat.says(group.person, "good poll", reply_to_message=group.chat.message(BOT, poll={"new": "form"}))
    group.heard("good poll")
    group.chat.says(
        group.person, caption="look", photo=[{"file_id": "a", "file_unique_id": "a", "width": 1, "height": 1}]
    )
    group.heard("look\n\n(a photo, which stays in Telegram)")

    wait_for(lambda: not telegram.unconfirmed, "confirmation")
    telegram.fail("getUpdates", (200, b'{"ok": true, "result": []}'))
    wait_for(lambda: not telegram.next_faults["getUpdates"], "end of the poll")
    telegram.update_ids = count(7)
    group.chat.says(group.person, "a week later")
    group.heard("a week later")


def test_a_second_copy_waits_and_catches_up_when_the_first_is_killed(office, telegram, group):
    environment = office.environment | {"WUPHF_HOME": str(office.home)}
    with subprocess.Popen([sys.executable, "-m", "wuphf_bridge"], env=environment) as second:
        try:
            wait_for(
                lambda: len(re.findall('python_info.*"bridge"', office.api.get("/metrics").text)) == 2, "copy"
            )
            office.say(group.channel, "before")
            assert group.got() == ["Owner: before"]
            # Telegram hands this out again, as if its confirmation had been lost.
            group.chat.says(group.person, "in 0")
            group.heard("in 0")
            last = next(telegram.update_ids) - 1
            wait_for(lambda: not telegram.unconfirmed, "confirmation")

            office.kill("bridge")
            telegram.update_ids = count(last)
            for number in range(120):
                group.chat.says(group.person, f"in {number}")
            for number in range(3):
                office.say(group.channel, f"out {number}")

            assert [text for _, text in group.heard("in 119")] == [f"in {number}" for number in range(120)]
            assert group.got() == ["Owner: before", "Owner: out 0", "Owner: out 1", "Owner: out 2"]
        finally:
            second.terminate()
    assert TOKEN not in (office.home / "logs" / "bridge.log").read_text()
