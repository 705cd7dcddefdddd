from playwright.sync_api import expect

from tests.browser.office_page import OfficePage
from tests.support.office import Office


def test_message_from_elsewhere_arrives_in_its_channel_only(
    owner: OfficePage, office: Office, channel: str
) -> None:
    owner.open_channel(channel)
    expect(owner.page.get_by_text(f"Welcome to #{channel}")).to_be_visible()

    office.say("general", "meant for everyone")
    office.say(channel, "meant for this room")

    expect(owner.message("meant for this room")).to_have_count(1)
    expect(owner.message("meant for everyone")).to_have_count(0)


def test_agent_without_a_model_answers_in_the_open_channel(owner: OfficePage, channel: str) -> None:
    owner.open_channel(channel)

    owner.composer.fill("@eng are you there?")
    owner.composer.press("Enter")

    expect(owner.message("model")).to_contain_text("Engineer")
    expect(owner.page.get_by_text("is working")).to_have_count(0)


def test_older_messages_load_whole_and_new_ones_move_nothing(
    owner: OfficePage, office: Office, channel: str
) -> None:
    notes = [f"note {number}." for number in range(70)]
    for note in notes:
        office.say(channel, note)
    owner.open_channel(channel)
    expect(owner.message(notes[-1])).to_be_in_viewport()
    expect(owner.message(notes[0])).to_have_count(0)

    owner.page.get_by_role("button", name="Load older messages").click()

    expect(owner.message("note ").get_by_role("paragraph")).to_have_text(notes)

    owner.message(notes[0]).scroll_into_view_if_needed()
    office.say(channel, "A long interruption.\n" * 50)
    expect(owner.message("interruption")).to_be_attached()
    expect(owner.message(notes[0])).to_be_in_viewport()


def test_page_catches_up_after_the_broker_is_killed(owner: OfficePage, office: Office, channel: str) -> None:
    reconnecting = owner.page.get_by_text("Reconnecting")
    owner.open_channel(channel)
    office.say(channel, "note before")
    expect(owner.message("note before")).to_be_visible()
    owner.composer.fill("a draft")

    # Keeps the page away for longer than the broker, so that it misses something.
    owner.page.route("**/api/events?*", lambda route: route.abort())
    office.kill("broker")
    expect(reconnecting).to_be_visible()
    office.settle()
    office.say(channel, "note meanwhile")
    owner.page.unroute("**/api/events?*")
    expect(reconnecting).to_be_hidden()
    office.say(channel, "note after")

    notes = owner.message("note ").get_by_role("paragraph")
    expect(notes).to_have_text(["note before", "note meanwhile", "note after"])
    expect(owner.composer).to_have_value("a draft")


def test_new_channel_appears_in_the_sidebar(owner: OfficePage, office: Office) -> None:
    slug = office.new_channel()

    expect(owner.sidebar.get_by_role("link", name=slug)).to_be_visible()


def test_phone_reaches_a_dm_through_the_menu(owner: OfficePage) -> None:
    owner.page.set_viewport_size({"width": 360, "height": 720})

    owner.page.get_by_role("button", name="Open the menu").click()
    owner.sidebar.get_by_role("link", name="Engineer").click()

    expect(owner.sidebar).to_be_hidden()
    expect(owner.page.get_by_role("textbox", name="Message Engineer")).to_be_in_viewport(ratio=1)
