"""Real Chromium on a real office. Every test also proves that the page met no fault and asked no one else."""

import shutil
from collections.abc import Iterator

import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright

from tests.browser.office_page import OfficePage
from tests.support.office import Office

# Only a failing test waits this long.
PATIENCE_MS = 30_000


# Not for the session: Playwright holds the thread's event loop, which async tests elsewhere need.
@pytest.fixture(scope="module")
def browser(office: Office) -> Iterator[Browser]:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.fail("The browser tests need chromium on PATH. On Debian: apt-get install chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser: Browser, office: Office) -> Iterator[Page]:
    """A tab in a new profile, so not signed in."""
    requests: list[str] = []
    faults: list[str] = []
    with browser.new_context() as context:
        context.on("request", lambda request: requests.append(request.url))
        context.on("weberror", lambda fault: faults.append(str(fault.error)))
        context.on(
            "console", lambda line: faults.append(line.text) if "Content Security" in line.text else None
        )
        yield context.new_page()
    assert [url for url in requests if not url.startswith(f"{office.url}/")] == []
    assert faults == []


@pytest.fixture
def owner(page: Page, office: Office) -> OfficePage:
    """The owner's tab, signed in."""
    tab = OfficePage(page, office)
    office.post("/onboarding/finish")
    page.goto(office.link)
    expect(tab.composer).to_be_visible()
    return tab


@pytest.fixture
def channel(office: Office) -> str:
    """An empty channel, since all tests share one office."""
    return office.new_channel()
