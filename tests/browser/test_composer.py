from playwright.sync_api import Route, expect

from tests.browser.office_page import OfficePage, said_by_owner
from tests.support.office import Office


def test_enter_sends_and_shift_enter_starts_a_line(owner: OfficePage, office: Office, channel: str) -> None:
    owner.open_channel(channel)

    owner.composer.fill("first")
    owner.composer.press("Shift+Enter")
    owner.composer.press_sequentially("second")
    owner.composer.press("Enter")

    expect(owner.message("second")).to_have_count(1)
    expect(owner.composer).to_have_value("")
    assert said_by_owner(office, channel) == ["first\nsecond"]


def test_enter_that_confirms_a_composition_sends_nothing(
    owner: OfficePage, office: Office, channel: str
) -> None:
    owner.open_channel(channel)

    owner.composer.fill("にほん")
    owner.composer.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    owner.composer.fill("日本")
    owner.composer.press("Enter")

    expect(owner.message("日本")).to_be_visible()
    assert said_by_owner(office, channel) == ["日本"]


def test_refused_message_stays_in_the_composer_with_the_reason(owner: OfficePage, channel: str) -> None:
    too_long = "word " * 4000
    owner.open_channel(channel)

    owner.composer.fill(too_long)
    owner.composer.press("Enter")

    expect(owner.page.get_by_role("alert")).to_contain_text("the limit is 16,000")
    expect(owner.composer).to_have_value(too_long)


def test_message_whose_answers_are_lost_is_posted_once(
    owner: OfficePage, office: Office, channel: str
) -> None:
    def lose_the_answer(route: Route) -> None:
        route.fetch()
        route.abort()

    owner.open_channel(channel)
    owner.page.route("**/api/messages", lose_the_answer)
    owner.composer.fill("only once")
    owner.composer.press("Enter")
    expect(owner.page.get_by_role("alert")).to_contain_text("Your text is kept")

    owner.page.unroute("**/api/messages")
    owner.page.reload()
    expect(owner.composer).to_have_value("only once")
    with owner.page.expect_response("**/api/messages"):
        owner.composer.press("Enter")

    assert said_by_owner(office, channel) == ["only once"]


def test_messages_sent_in_a_hurry_stay_apart_and_in_order(
    owner: OfficePage, office: Office, channel: str
) -> None:
    held: list[Route] = []
    owner.open_channel(channel)
    owner.page.route("**/api/messages", lambda route: route.continue_() if held else held.append(route))

    owner.composer.press_sequentially("first\nsecond\nthird\nand more")
    held[0].continue_()

    expect(owner.message("third")).to_be_visible()
    expect(owner.composer).to_have_value("and more")
    assert said_by_owner(office, channel) == ["first", "second", "third"]


def test_message_cut_off_by_a_reload_is_offered_again(
    owner: OfficePage, office: Office, channel: str
) -> None:
    owner.open_channel(channel)
    owner.page.route("**/api/messages", lambda route: route.abort())
    owner.composer.press_sequentially("on its way\nthe next")
    owner.page.reload()
    owner.page.unroute("**/api/messages")

    owner.page.get_by_role("button", name="Send again").click()

    expect(owner.page.get_by_text("Not sent")).to_have_count(0)
    expect(owner.message("on its way")).to_be_visible()
    expect(owner.composer).to_have_value("the next")
    assert said_by_owner(office, channel) == ["on its way"]


def test_each_channel_keeps_its_own_draft(owner: OfficePage, channel: str) -> None:
    owner.composer.fill("half a thought")

    owner.open_channel(channel)
    expect(owner.composer).to_have_value("")
    owner.open_channel("general")

    expect(owner.composer).to_have_value("half a thought")
