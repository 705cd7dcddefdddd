from playwright.sync_api import Page, expect

from tests.browser.office_page import OfficePage
from tests.support.office import Office


def test_link_signs_in_for_good_and_leaves_no_token_in_the_address(owner: OfficePage, office: Office) -> None:
    expect(owner.page).to_have_url(f"{office.url}/channels/general")

    owner.page.reload()

    expect(owner.sidebar.get_by_role("link", name="Engineer")).to_be_visible()


def test_stranger_is_told_how_to_sign_in_and_can_in_the_same_tab(page: Page, office: Office) -> None:
    office.post("/onboarding/finish")
    page.goto(office.url)
    expect(page.get_by_text("wuphf link")).to_be_visible()

    page.goto(office.link)

    expect(page).to_have_url(f"{office.url}/channels/general")


def test_wrong_token_signs_no_one_in(page: Page, office: Office) -> None:
    page.goto(f"{office.url}/#token=wrong")

    expect(page.get_by_text("wuphf link")).to_be_visible()


def test_wrong_token_signs_no_one_out(owner: OfficePage, office: Office) -> None:
    with owner.page.expect_response(lambda response: response.status == 401):
        owner.page.goto(f"{office.url}/#token=wrong")

    expect(owner.composer).to_be_visible()
