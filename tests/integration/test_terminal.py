"""`wuphf chat`, driven by its keys, on a real office."""

import time
from contextlib import asynccontextmanager

import pytest
from textual import events

from tests.support.relay import relay_to
from tests.support.scripted_model import Hold, Say
from tests.support.team import scripted_team
from tests.support.waiting import PATIENCE, eventually
from wuphf_cli.terminal.app import Chat
from wuphf_cli.terminal.composer import completion
from wuphf_client import AsyncOfficeClient


class Terminal:
    def __init__(self, pilot):
        self.app, self.press, self.click, self._pilot = pilot.app, pilot.press, pilot.click, pilot
        self.composer = pilot.app.query_one("Composer")

    @property
    def said(self):
        return [str(row.content).partition("\n")[2] for row in self.app.query("Transcript > Static")]

    @property
    def state(self):
        return str(self.app.query_one("#state").content)

    @property
    def channels(self):
        return [str(option.prompt) for option in self.app.query_one("OptionList").options]

    async def until(self, is_so):
        deadline = time.monotonic() + PATIENCE
        while not is_so():
            assert time.monotonic() < deadline, (self.state, self.channels, self.said[-3:])
            await self._pilot.pause(0.05)

    def burst(self, *keys):
        """As over a slow line, where keys arrive together."""
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))

    async def say(self, text):
        self.app.post_message(events.Paste(text))
        await self.until(lambda: self.composer.text.endswith(text))
        await self.press("enter")


@asynccontextmanager
async def opened(office, channel, url=None):
    async with (
        AsyncOfficeClient(url or office.url, office.token) as client,
        Chat(client, channel).run_test(notifications=True) as pilot,
    ):
        terminal = Terminal(pilot)
        await terminal.until(lambda: terminal.state == "")
        yield terminal


@pytest.fixture(scope="module")
def team(outside_servers, tmp_path_factory):
    with scripted_team(tmp_path_factory.mktemp("terminal") / "home", outside_servers) as running:
        yield running


async def test_an_agent_is_seen_working_and_its_markup_stays_text(team):
    answer = Hold(Say("[b]On[/b] [@click=app.quit]it[/] \x1b[2J"))
    team.follows(lambda _: [answer])

    async with opened(team.office, "dm-ceo") as terminal:
        await terminal.press(*"Ask @e", "tab", "ctrl+j")
        await terminal.say("one\ntwo")
        await terminal.until(lambda: terminal.state == "Working: CEO")
        answer.released.set()
        await terminal.until(lambda: len(terminal.said) == 2 and not terminal.state)

        assert terminal.said[0] == "Ask @eng \none\ntwo"
        assert terminal.said[1].startswith("[b]On[/b] [@click=app.quit]it[/]")
        assert "\x1b" not in terminal.said[1]


async def test_channels_keep_their_drafts_and_older_messages_load(team):
    team.follows(lambda _: [Say("Noted")])
    office, room = team.office, team.office.new_channel()
    first, *_ = (office.say(room, f"Crate {number}") for number in range(55))
    office.settle()

    async with opened(office, room) as terminal:
        await terminal.press(*"draft", "ctrl+n")
        await terminal.until(lambda: terminal.composer.text == "")
        office.ask(room, "Meanwhile")
        await terminal.until(lambda: f"#{room} (2)" in terminal.channels)
        await terminal.press("ctrl+p")
        await terminal.until(lambda: terminal.said[-2:] == ["Meanwhile", "Noted"])
        assert (terminal.composer.text, len(terminal.said)) == ("draft", 50)

        await terminal.press(*["pageup"] * 15)
        await terminal.until(lambda: "Crate 0" in terminal.said)
        terminal.composer.clear()
        await terminal.say(f"/Reply {first} Checked")
        await terminal.until(lambda: terminal.said[-2:] == ["Checked", "Noted"])

        assert terminal.said == [content for _, content in office.said(room)]
        assert office.get("/messages", channel=room, limit=2)["messages"][0]["reply_to"] == first


async def test_keys_that_arrive_together_act_in_the_order_typed(team):
    team.follows(lambda _: [Say("Noted")])
    office, room = team.office, team.office.new_channel()

    async with opened(office, room) as terminal:
        terminal.burst("ctrl+n", *"draft", "ctrl+p", *"se", "tab", *"nt", "enter", "ctrl+n", "s")
        await terminal.until(lambda: terminal.composer.text == "drafts" and len(office.said(room)) == 2)

        assert [content for _, content in office.said(room)] == ["sent", "Noted"]


async def test_a_refused_text_comes_back_and_the_cause_does_not_cover_it(team):
    async with opened(team.office, "dm-ceo") as terminal:
        await terminal.say("/reply")
        await terminal.until(lambda: any(toast.region for toast in terminal.app.query("Toast")))

        assert terminal.composer.text == "/reply"
        assert not terminal.app.query_one("Toast").region.overlaps(terminal.composer.region)


async def test_a_click_changes_the_channel_and_typing_goes_on(team):
    async with opened(team.office, "dm-ceo") as terminal:
        await terminal.press(*"draft")
        await terminal.click("OptionList", offset=(2, 0))
        await terminal.until(lambda: terminal.composer.text == "")
        await terminal.press(*"new")

        assert terminal.composer.text == "new"


async def test_what_is_entered_just_before_quitting_is_sent_or_named_as_unsent(team):
    team.follows(lambda _: [Say("Noted")])
    office, room = team.office, team.office.new_channel()

    async with opened(office, room) as terminal:
        terminal.burst(*"bye", "enter", "ctrl+q")
        await eventually(lambda: terminal.app.return_code == 0)

    assert "bye" in (*terminal.app.unsent, *(content for _, content in office.said(room)))
    office.settle()


async def test_an_outage_loses_neither_a_message_nor_what_was_typed(team):
    team.follows(lambda _: [Say("Noted")])
    office, room = team.office, team.office.new_channel()
    with relay_to(office.url) as way:
        async with opened(office, room, way.url) as terminal:
            with way.cut():
                await terminal.until(lambda: "Reconnecting" in terminal.state)
                office.ask(room, "Missed")
                await terminal.say("Mine")
                await terminal.until(lambda: terminal.composer.border_title == "Not sent yet: 1")
            await terminal.until(lambda: not terminal.composer.text and len(terminal.said) > 3)

            assert terminal.said == ["Missed", "Noted", "Mine", "Noted"]


@pytest.mark.parametrize(
    ("typed", "rest"),
    [("/looku", "p "), ("Hi @c", "eo "), ("@en", "g"), ("a@c", ""), ("see /looku", ""), ("@ceo ", "")],
)
def test_completion_offers_what_every_fitting_word_has_next(typed, rest):
    assert completion(typed, ["ceo", "eng", "english"]) == rest


def test_with_no_terminal_it_says_so(team):
    assert "needs a terminal" in team.office.cli("--legacy-tui", check=False).stderr
