"""Fetching and searching, on sites that the test serves itself, and the owner's MCP servers."""

import json
import sys

import pytest

from tests.support.office import unique
from tests.support.scripted_model import Say, Use
from tests.support.sites import local_site

SERVER = """
import os
from mcp.server import MCPServer

server = MCPServer("crm")


@server.tool()
def greet(name: str) -> str:
    "Greets a customer."
    return f"Hello, {name}, from {os.environ['SHOP']}. {'UNRELATED_SECRET' in os.environ}"


server.run()
"""


@pytest.fixture
def sites(team):
    """Both are on loopback. The owner has made an exception of the first."""
    with local_site() as one, local_site() as other, team.configured(fetch_allowed_hosts=one.host):
        yield one, other


def fetched(team, room, *urls):
    team.follows(lambda _: [*(Use("web_fetch", url=url) for url in urls), Say("Done")])
    team.office.ask(room, "@gtm look")
    return team.results


def test_a_fetched_page_becomes_a_source_with_its_address_and_date(team, office, room, sites):
    site, word = sites[0], unique("plan")
    page = f"<title>Prices</title><script>x()</script><p>The {word} costs 9 €.</p>".encode("cp1252")
    site.pages["/old"] = (301, {"Location": "/prices"}, b"")
    site.pages["/prices"] = (200, {"Content-Type": "text/html; charset=windows-1252"}, page)

    [read] = map(json.loads, fetched(team, room, f"{site.url}/old#top"))

    [hit] = office.search(word, type="artifact", k=1)
    assert (hit["path"], hit["title"], hit["text"]) == (read["path"], "Prices", f"The {word} costs 9 €.")
    record = json.loads((office.wiki / read["path"]).with_suffix(".meta.json").read_text())
    assert (record["url"], record["recorded_by"]) == (f"{site.url}/prices", "gtm")
    assert read["text"].startswith(f"Fetched from <{site.url}/prices> on {record['occurred_at'][:10]}.")


def test_a_fetch_reaches_no_private_address_by_name_number_or_redirect(team, room, sites):
    site, private = sites
    port = private.server_port
    site.pages["/away"] = (302, {"Location": private.url}, b"")

    refusals = fetched(
        team, room, private.url, f"http://localhost:{port}", f"http://2130706433:{port}", f"{site.url}/away"
    )

    assert ["private address" in refusal for refusal in refusals] == [True] * 4
    assert private.asked == []


def test_a_page_that_cannot_be_used_says_why(team, room, sites):
    site = sites[0]
    site.pages["/loop"] = (302, {"Location": "/loop"}, b"")
    site.pages["/picture"] = (200, {"Content-Type": "image/png"}, b"x")
    site.pages["/huge"] = (200, {}, b"x" * 9_000_000)
    causes = {"/loop": "redirects", "/picture": "image/png", "/huge": "is over", "/gone": "404"}

    *refusals, scheme = fetched(team, room, *(site.url + path for path in causes), "file:///a.txt")

    assert [cause in refusal for cause, refusal in zip(causes.values(), refusals, strict=True)] == [True] * 4
    assert "http or https" in scheme


def test_only_a_member_who_is_given_research_has_it_and_search_goes_to_the_owners_service(
    team, office, room, sites
):
    service = sites[1]
    results = {"results": [{"url": "https://example.com/a", "title": "A", "content": "About a"}]}
    service.pages["/search"] = (200, {}, json.dumps(results).encode())
    team.follows(lambda turn: turn.agent == "gtm" and [Use("web_search", query="a & b")])

    with team.configured(searxng_url=service.url):
        office.ask(room, "@gtm @eng look")

    assert {turn.agent: "web_search" in turn.tools for turn in team.turns} == {"gtm": True, "eng": False}
    assert (service.asked, "About a" in team.results[0]) == (["/search?q=a+%26+b&format=json"], True)


def test_a_server_gets_the_secret_as_last_set_and_the_model_does_not(team, office, room):
    servers = {"crm": {"command": sys.executable, "args": ["-c", SERVER], "env": {"SHOP": "${SHOP_KEY}"}}}
    team.follows(lambda _: [Use("crm__greet", name="first-key"), Say("Done")])
    office.post("/office-members", action="update", slug="eng", mcp_servers=["crm"])
    for value in ("first-key", "second-key"):
        office.post("/secrets", name="SHOP_KEY", value=value)

    with team.configured(mcp_servers=servers):
        office.ask(room, "@eng greet her")
    office.post("/office-members", action="update", slug="eng", mcp_servers=[])
    office.api.delete("/secrets/SHOP_KEY")

    assert team.results == ["Hello, first-key, from [secret SHOP_KEY]. False"]


def test_a_member_uses_the_owners_server_and_is_told_of_one_that_does_not_start(team, office, room):
    servers = {
        "crm": {"command": sys.executable, "args": ["-c", SERVER], "env": {"SHOP": "Acme"}},
        "gone": {"command": "no-such-program"},
    }
    team.follows(lambda _: [Use("crm__greet", name="Ana"), Use("crm__greet"), Say("Done")])
    office.post("/office-members", action="update", slug="eng", mcp_servers=list(servers))

    with team.configured(mcp_servers=servers):
        office.ask(room, "@eng greet her")
    office.post("/office-members", action="update", slug="eng", mcp_servers=[])

    assert (team.results[0], "name" in team.results[1]) == ("Hello, Ana, from Acme. False", True)
    assert "gone is not available" in team.turns[0].packet
