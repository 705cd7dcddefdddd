"""The web page on a long channel and a large wiki: how soon each shows, and how much script that takes."""

import asyncio
import shutil
import statistics
import time

from playwright.sync_api import sync_playwright

from tests.benchmarks.harness import private_office
from tests.benchmarks.writes import PAGES, page
from tests.support.named_agents import on_bus
from wuphf_bus.envelope import Origin
from wuphf_domain.office.messages import notice

MESSAGES, AT_ONCE, LOADS, WINDOW_SECONDS = 50_000, 200, 7, 2

# By what is opened: its route, and the last thing to appear.
SCREENS = {
    "The channel": ("channels/general", f"[role=log] article:nth-of-type(50) a[href$='old{PAGES - 1}.md']"),
    "The wiki's list": ("wiki", "main a[href$='.md']"),
    "A page": ("wiki/team/index.md", "article a[data-broken=false]"),
}
# From the start of the navigation to the frame after the element's.
WHEN_SHOWN = """(selector) => new Promise((shown) => {
  const done = () => shown(performance.now());
  const look = () => requestAnimationFrame(document.querySelector(selector) ? done : look);
  look();
})"""
SCRIPT_BYTES = """performance.getEntriesByType("resource")
  .filter(({ name }) => name.endsWith(".js")).reduce((sum, each) => sum + each.encodedBodySize, 0)"""


async def post_messages(bus):
    text = "**Crate {}** is checked. " + f"The rest is in [[old{PAGES - 1}]], as agreed on Monday. " * 2
    for first in range(0, MESSAGES, AT_ONCE):
        posts = (notice("general", None, text.format(number)) for number in range(first, first + AT_ONCE))
        await asyncio.gather(*(bus.append(post, Origin("system")) for post in posts))


def load(browser, office, route, selector):
    """In a new profile, so with nothing cached."""
    with browser.new_context() as context:
        tab = context.new_page()
        # A new window spends half a second of a core on its own toolbar.
        time.sleep(WINDOW_SECONDS)
        tab.goto(f"{office.url}/{route}#token={office.token}", wait_until="commit")
        return tab.evaluate(WHEN_SHOWN, selector), tab.evaluate(SCRIPT_BYTES)


def main():
    wiki = dict(page("old", number) for number in range(PAGES))
    wiki["team/index.md"] = "# Index\n\n" + "".join(f"- [[old{number}]]\n" for number in range(100))
    with private_office(wiki=wiki, environment={"WUPHF_EMBEDDING_MODEL": "none"}) as office:
        on_bus(office, post_messages)
        while not office.get("/status")["idle"]:
            time.sleep(1)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            for name, screen in SCREENS.items():
                times, sizes = zip(*(load(browser, office, *screen) for _ in range(LOADS)), strict=True)
                took = f"median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms"
                print(f"{name}: {took}; {max(sizes) / 1000:.0f} kB of gzipped script")


if __name__ == "__main__":
    main()
