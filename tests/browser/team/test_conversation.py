"""Talking to agents: streaming, threads, reactions, unread marks, completion, and the agent's panel."""

import threading

from playwright.sync_api import expect

from tests.support.model_steps import Drip
from tests.support.office import unique
from tests.support.scripted_model import Hold, Say, Use


def send(composer, text):
    composer.fill(text)
    composer.press("Enter")


def test_a_reply_streams_in_and_is_then_there_once(owner, team, channel):
    go_on = threading.Event()
    team.follows(lambda _: [Drip("The first half, ", "and the second.", until=go_on)])
    owner.open_channel(channel)

    send(owner.composer, "@eng how is it going?")

    expect(owner.page.get_by_role("article", name="A reply being written")).to_contain_text("The first half,")
    expect(owner.page.get_by_role("status").filter(has_text="Engineer is working")).to_be_visible()
    go_on.set()
    expect(owner.message("and the second.")).to_have_count(1)
    expect(owner.page.get_by_text("The first half")).to_have_count(1)


def test_the_panel_shows_why_an_agent_woke_what_it_does_and_stops_it(owner, team, channel):
    hold = Hold(Say("Too late."))
    team.follows(lambda _: [Use("team_wiki_search", pattern="walrus"), hold])
    owner.open_channel(channel)
    send(owner.composer, "@gtm look for the walrus")

    owner.page.get_by_role("status").get_by_role("link", name="Go-to-market").click()

    panel = owner.page.get_by_role("complementary", name="Agent")
    expect(panel.get_by_role("list", name="Tool calls").first).to_contain_text("team_wiki_search")
    expect(panel.get_by_text("Woken by").first).to_have_text("Woken by a mention")
    panel.get_by_text("What it was told").first.click()
    expect(panel.get_by_text("@gtm look for the walrus")).to_be_visible()
    panel.get_by_role("button", name="Stop").click()
    expect(owner.page.get_by_text("is working")).to_have_count(0)
    hold.released.set()
    team.office.settle()
    assert "Too late." not in [text for _, text in team.office.said(channel)]


def test_a_broker_restart_in_mid_turn_loses_and_doubles_nothing(owner, team, channel):
    hold = Hold(Say("Here is the answer."))
    team.follows(lambda turn: [hold] if "question" in turn.new else [])
    owner.open_channel(channel)
    send(owner.composer, "@eng a hard question")
    assert hold.reached.wait(60)
    owner.composer.fill("my next thought")

    team.office.kill("broker")
    hold.released.set()

    expect(owner.message("Here is the answer.")).to_be_visible()
    expect(owner.composer).to_have_value("my next thought")
    owner.composer.press("Enter")
    said = ["@eng a hard question", "Here is the answer.", "my next thought"]
    expect(owner.messages.get_by_role("paragraph")).to_have_text(said)
    expect(owner.page.get_by_text("is working")).to_have_count(0)


def test_a_thread_keeps_its_replies_out_of_the_channel(owner, team, channel):
    team.follows(lambda turn: [Say("On Friday.")] if "When" in turn.new else [Say("Good.")])
    team.office.ask(channel, "We ship soon.")
    owner.open_channel(channel)

    owner.message("We ship soon.").hover()
    owner.message("We ship soon.").get_by_role("link", name="Reply in a thread").click()
    send(owner.page.get_by_role("textbox", name="Reply in this thread"), "@eng When?")

    replies = owner.page.get_by_role("log", name="Replies").get_by_role("paragraph")
    for _ in ("live", "after a reload"):
        expect(replies).to_have_text(["We ship soon.", "@eng When?", "On Friday."])
        expect(owner.messages.get_by_role("paragraph")).to_have_text(["We ship soon.", "Good."])
        expect(owner.messages.get_by_role("link", name="2 replies")).to_be_visible()
        owner.page.reload()


def test_a_reaction_is_given_and_taken_back(owner, team, channel):
    team.office.say(channel, "Done.")
    owner.open_channel(channel)

    owner.message("Done.").hover()
    owner.message("Done.").get_by_role("button", name="React").click()
    owner.page.get_by_role("menuitem", name="🎉").click()
    given = owner.page.get_by_role("button", name="🎉 1", pressed=True)
    expect(given).to_be_visible()
    owner.page.reload()
    given.click()

    expect(owner.page.get_by_role("button", name="🎉")).to_have_count(0)


def test_others_messages_are_unread_until_their_channel_is_opened(owner, team, channel):
    team.follows(lambda _: [Say("Seen to.")])
    owner.open_channel(channel)
    team.office.ask(channel, "@eng one")
    expect(owner.message("Seen to.")).to_be_visible()
    owner.go_to("Tasks")

    team.office.ask(channel, "@eng two")
    owner.sidebar.get_by_role("link", name=f"{channel} 1 unread").click()

    expect(owner.page.get_by_role("log")).to_contain_text("twoNew")
    expect(owner.sidebar.get_by_role("link", name=channel, exact=True)).to_be_visible()


def test_a_thread_with_an_unread_reply_says_so_until_it_is_opened(owner, team, channel):
    team.follows(lambda _: [Say("Seen to.")])
    first = team.office.say(channel, "@eng one")
    owner.open_channel(channel)
    expect(owner.message("Seen to.")).to_be_visible()
    owner.go_to("Tasks")
    team.office.post("/messages", channel=channel, content="@eng two", reply_to=first)
    team.office.settle()
    owner.open_channel(channel)

    owner.messages.get_by_role("link", name="2 replies New").click()
    expect(owner.page.get_by_role("log", name="Replies")).to_contain_text("Seen to.")
    owner.page.keyboard.press("Escape")

    expect(owner.messages.get_by_role("link", name="2 replies", exact=True)).to_be_focused()


def test_mentions_and_commands_are_completed(owner, team, channel):
    owner.open_channel(channel)

    owner.composer.press_sequentially("hi @en")
    owner.composer.press("Enter")
    expect(owner.composer).to_have_value("hi @eng ")

    owner.composer.clear()
    owner.composer.press_sequentially("/look")
    owner.page.get_by_role("option", name="/lookup").click()
    expect(owner.composer).to_have_value("/lookup ")


def test_a_member_and_a_channel_are_made_here(owner, team):
    name = unique("Designer")
    owner.go_to("Team")
    owner.page.get_by_role("button", name="Add an agent").click()
    owner.dialog.get_by_label("Name").fill(name)
    owner.dialog.get_by_label("Role").fill("Draws things")
    owner.dialog.get_by_role("button", name="Add", exact=True).click()
    expect(owner.dialog).to_have_count(0)

    owner.sidebar.get_by_role("button", name="New channel").click()
    owner.dialog.get_by_label("Name").fill(f"Café {name}")
    owner.dialog.get_by_label(name).check()
    owner.dialog.get_by_role("button", name="Create").click()

    expect(owner.page.get_by_role("heading", name=f"Café {name}", exact=True)).to_be_visible()
    members = team.office.get("/members", channel=f"cafe-{name.lower()}")["members"]
    assert [member["name"] for member in members] == ["CEO", name]
