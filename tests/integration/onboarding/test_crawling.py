"""Every address here is that of a server which the test has started on loopback."""

import threading
import time

import pytest

from tests.support.sites import ROASTERY, html, local_site, plain, redirect
from wuphf_broker.onboarding.crawling import Crawl
from wuphf_domain.onboarding.scans import Bounds, Skipped


@pytest.fixture
def site():
    with local_site() as running:
        yield running


@pytest.fixture
def private():
    """The owner has made no exception of it."""
    with local_site() as running:
        yield running
        assert running.asked == []


async def crawled(site, start=None, **bounds):
    """The titles of what was read, the reasons for what was not, and the bound that ended it."""
    crawl = Crawl(start or f"{site.url}/", [site.host], Bounds(**bounds))
    pages = [page async for page in crawl.pages()]
    titles = [page.title for page in pages if not isinstance(page, Skipped)]
    reasons = {page.name.removeprefix(site.url): page.reason for page in pages if isinstance(page, Skipped)}
    return titles, reasons, crawl.unread and crawl.unread.reason


async def test_what_robots_txt_forbids_is_not_asked_for_by_link_or_redirect(site):
    site.pages |= ROASTERY | {"/pricing": redirect("/staff/prices")}

    titles, reasons, _ = await crawled(site)

    assert titles == ["Tern Coffee", "Our story"]
    assert reasons == dict.fromkeys(["/pricing", "/staff"], "The site's robots.txt does not allow it.")
    assert site.asked == ["/robots.txt", "/", "/about", "/pricing"]


@pytest.mark.parametrize(
    "robots", [plain("User-agent: wuphf\nDisallow: /\n"), (503, {}, b""), (429, {}, b"")]
)
async def test_nothing_is_read_where_robots_txt_names_us_or_is_out_of_order(site, robots):
    site.pages |= ROASTERY | {"/robots.txt": robots}

    _, reasons, _ = await crawled(site)

    assert site.asked == ["/robots.txt"]
    assert "robots.txt" in reasons["/"]


async def test_no_link_base_or_redirect_leads_to_a_private_address(site, private):
    site.pages["/"] = html("Home", "<p>Hello.</p>", [f"{private.url}/about", "/away", "/based"])
    site.pages["/away"] = redirect(f"{private.url}/about")
    site.pages["/based"] = html("Based", f'<base href="{private.url}/"><p>Hello.</p>', ["team"])

    titles, reasons, _ = await crawled(site)

    assert titles == ["Home", "Based"]
    assert reasons == {
        "/away": f"It redirects to {private.host}, which is another site.",
        private.host: "It is another site.",
    }


async def test_robots_txt_cannot_redirect_to_a_private_address(site, private):
    site.pages["/robots.txt"] = redirect(f"{private.url}/robots.txt")

    _, reasons, _ = await crawled(site)

    assert "private address" in reasons["/"]


async def test_a_private_website_is_refused_with_the_way_to_allow_it(site, private):
    _, reasons, _ = await crawled(site, f"{private.url}/")

    [reason] = reasons.values()
    assert "private address" in reason
    assert "fetch_allowed_hosts" in reason


async def test_a_scan_stops_at_its_pages_and_those_that_fail_count(site):
    site.pages["/"] = html("Home", "<p>Hello.</p>", [f"/gone-{number}" for number in range(50)])

    _, _, bound = await crawled(site, pages=3)

    assert (site.asked, bound) == (["/robots.txt", "/", "/gone-0", "/gone-1"], "A scan stops at 3 pages.")


async def test_a_scan_stops_at_its_bytes_and_a_page_that_is_too_large_counts(site):
    site.pages = {f"/{name}": plain("x" * 100_000) for name in "abcd"}
    site.pages["/"] = html("Home", "<p>Hello.</p>", list(site.pages))

    titles, reasons, bound = await crawled(site, page_bytes=1_000, total_bytes=2_000)

    assert (titles, list(reasons), bound) == (["Home"], ["/a", "/b"], "A scan stops at 2,000 bytes.")
    assert "over 1,000 bytes" in reasons["/a"]


async def test_a_scan_stops_at_its_time_though_a_page_never_comes(site):
    over = threading.Event()
    site.pages["/"] = lambda: over.wait() and plain("Too late.")

    try:
        assert await crawled(site, seconds=0.5) == ([], {}, "A scan stops at 0.5 seconds.")
    finally:
        over.set()


async def test_a_crawl_delay_that_outlasts_the_scan_ends_it_at_once(site):
    site.pages |= ROASTERY | {"/robots.txt": plain("User-agent: *\nCrawl-delay: 3600\n")}
    started = time.monotonic()

    titles, _, bound = await crawled(site)

    assert (titles, bound) == (["Tern Coffee"], "A scan stops at 90 seconds.")
    assert time.monotonic() - started < 60
