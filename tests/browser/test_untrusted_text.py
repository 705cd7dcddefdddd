"""What people and models write stays text. The `page` fixture fails a test that fetched or ran any of it."""

import socket
from collections.abc import Iterator

import pytest
from playwright.sync_api import Locator, expect

from tests.browser.office_page import OfficePage
from tests.support.office import Office, unique

SCRIPT = "<script>throw new Error('ran')</script>"


@pytest.fixture
def elsewhere() -> Iterator[str]:
    """Another site, which nothing may connect to."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield f"http://127.0.0.1:{server.getsockname()[1]}"
        with pytest.raises(BlockingIOError):
            server.accept()


def hostile_markdown(elsewhere: str) -> str:
    return "\n\n".join(
        [
            SCRIPT,
            f'<img src="{elsewhere}/pixel" onerror="throw 1"> <iframe src="{elsewhere}"></iframe>',
            "<style>body { display: none }</style>",
            "[one](javascript:throw(1)) [two](JaVa&#x53;cript:throw(2)) <javascript:throw(3)>",
            f"[three](data:text/html,hello) [four]({elsewhere.removeprefix('http:')})",
            f"![a chart]({elsewhere}/chart.png?secret=1)",
        ]
    )


def expect_inert(text: Locator, elsewhere: str) -> None:
    expect(text).to_contain_text(SCRIPT)
    expect(text.locator("script, img, iframe, style")).to_have_count(0)
    # The one link left is the image, for the reader to open or not.
    expect(text.locator("a")).to_have_text(["a chart"])
    expect(text.locator("a")).to_have_attribute("href", f"{elsewhere}/chart.png?secret=1")


def test_message_stays_text(owner: OfficePage, office: Office, channel: str, elsewhere: str) -> None:
    office.say(channel, hostile_markdown(elsewhere))

    owner.open_channel(channel)

    expect_inert(owner.message("a chart").locator("header + div"), elsewhere)


def test_page_stays_text_in_search_and_in_the_reader(
    owner: OfficePage, office: Office, elsewhere: str
) -> None:
    word = unique("trap")
    front_matter = '---\ncover: "<img src=pixel>"\n---\n'
    office.write(f"team/{word}.md", f"{front_matter}# {word} {SCRIPT}\n\n{hostile_markdown(elsewhere)}")
    office.settle()

    owner.search(word)
    expect(owner.hits.first).to_contain_text(SCRIPT)
    owner.hits.first.click()

    expect_inert(owner.article, elsewhere)


def test_message_too_deep_to_parse_spares_the_conversation(
    owner: OfficePage, office: Office, channel: str
) -> None:
    office.say(channel, ">" * 8000 + " the bottom")
    office.say(channel, "still here")

    owner.open_channel(channel)

    expect(owner.message("the bottom")).to_be_visible()
    expect(owner.message("still here")).to_be_visible()
