import re
from collections.abc import Iterator

import pytest
from playwright.sync_api import Page, expect

from tests.browser.accessibility import serious_violations
from tests.browser.office_page import OfficePage
from tests.support.office import Office
from tests.support.telegram import TOKEN, Telegram, local_telegram
from tests.support.waiting import wait_for


@pytest.fixture
def telegram(office: Office) -> Iterator[Telegram]:
    with local_telegram() as server:
        office.post("/config", telegram_api_url=server.url)
        yield server
        office.post("/config", telegram_api_url=None, telegram_bot_token=None)


def test_a_chat_is_connected_in_the_settings(
    owner: OfficePage, page: Page, office: Office, telegram: Telegram, channel: str
) -> None:
    section, dialog = page.get_by_role("region", name="Telegram"), page.get_by_role("dialog")
    page.goto(f"{office.url}/settings/bridges")
    for verb, token, state in (
        ("Set", "1:wrong", "refuses the bot's token"),
        ("Replace", TOKEN, "@office_bot"),
    ):
        section.get_by_role("button", name=f"{verb} the Telegram token").click()
        dialog.get_by_label("Token", exact=True).fill(token)
        dialog.get_by_role("button", name="Save").click()
        expect(section).to_contain_text(state)

    chat, ana = telegram.group("<b>Launch</b>"), telegram.person("Ana")
    chat.says(ana, "/start")
    code = re.findall(r"\w{4}-\w{4}", wait_for(lambda: chat.got, "pairing code")[0])[0]
    section.get_by_role("button", name="Connect Telegram").click()
    dialog.get_by_label("Pairing code").fill("WRONG")
    dialog.get_by_role("button", name="Connect").click()
    expect(dialog.get_by_role("alert")).to_contain_text("No chat has that pairing code")
    assert serious_violations(page) == []
    dialog.get_by_label("Pairing code").fill(code)
    dialog.get_by_label("Channel").select_option(channel)
    dialog.get_by_role("button", name="Connect").click()

    link = section.get_by_role("listitem").filter(has_text=f"#{channel}")
    expect(link).to_contain_text("<b>Launch</b>")
    chat.bot_becomes("kicked", ana)
    expect(link).to_contain_text("Needs you")
    assert serious_violations(page) == []
    assert TOKEN not in page.content()

    link.get_by_role("button").click()
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(link).to_have_count(0)
