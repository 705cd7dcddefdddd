"""The parts of the page, found as a screen reader would."""

import re

from playwright.sync_api import Locator, Page

from tests.support.office import Office


class OfficePage:
    def __init__(self, page: Page, office: Office) -> None:
        self.page = page
        self._url = office.url
        self.sidebar = page.get_by_role("navigation", name="Office")
        self.composer = page.get_by_role("textbox", name=re.compile("^Message "))
        self.messages = page.get_by_role("log", name="Messages").get_by_role("article")
        self.article = page.get_by_role("main").get_by_role("article")
        self.dialog = page.get_by_role("dialog")
        self.hits = page.get_by_role("list", name="Results").get_by_role("link")

    def visit(self, route: str) -> None:
        self.page.goto(f"{self._url}/{route}")

    def open_channel(self, slug: str) -> None:
        self.sidebar.get_by_role("link", name=re.compile(f"^{slug}")).click()
        self.page.get_by_role("heading", name=slug, exact=True).wait_for()

    def message(self, text: str) -> Locator:
        return self.messages.filter(has_text=text)

    def go_to(self, screen: str) -> None:
        self.sidebar.get_by_role("link", name=screen).click()
        self.page.get_by_role("heading", name=screen, exact=True).wait_for()

    def use_palette(self, words: str) -> Locator:
        self.page.keyboard.press("Control+k")
        self.dialog.get_by_role("combobox").fill(words)
        return self.dialog

    def search(self, words: str) -> None:
        self.use_palette(words).get_by_role("option", name="Search for").click()


def said_by_owner(office: Office, channel: str) -> list[str]:
    return [content for sender, content in office.said(channel) if sender == "you"]
