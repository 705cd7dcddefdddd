from collections.abc import Iterator

import pytest
from playwright.sync_api import Page, expect

from tests.browser.accessibility import serious_violations
from tests.browser.office_page import OfficePage
from tests.support.local_openclaw import TOKEN, Gateway, local_gateway
from tests.support.office import Office
from tests.support.waiting import wait_for


@pytest.fixture
def gateway(office: Office) -> Iterator[Gateway]:
    with local_gateway() as server:
        office.post("/config", openclaw_gateway_url=server.url, openclaw_token=TOKEN)
        yield server
        for bridge in office.get("/bridges")["bridges"]:
            for each in bridge["links"]:
                office.api.delete(f"/bridges/links/{each['link']['id']}")
        office.post("/config", openclaw_gateway_url=None, openclaw_token=None)


def test_a_session_is_chosen_and_opened_to_guests(
    owner: OfficePage, page: Page, office: Office, gateway: Gateway
) -> None:
    key, dialog = gateway.session("Trips").key, page.get_by_role("dialog")
    page.goto(f"{office.url}/settings/bridges")

    page.get_by_role("button", name="Connect OpenClaw").click()
    expect(dialog.locator("option[label=Trips]")).to_have_attribute("value", key)
    dialog.get_by_label("Session").fill(key)
    dialog.get_by_role("button", name="Connect").click()

    expect(page.get_by_role("region", name="OpenClaw")).to_contain_text("@trips")
    page.goto(f"{office.url}/agents/trips")
    page.get_by_role("button", name="Edit").click()
    dialog.get_by_label("Answer guests").check()
    expect(dialog.get_by_label("Provider")).to_have_count(0)
    assert serious_violations(page) == []
    dialog.get_by_role("button", name="Save").click()
    wait_for(lambda: office.get("/office-members")["members"][-1]["hears_outsiders"], "change")
