"""Rules on addresses alone: nothing here opens a connection."""

import pytest

from wuphf_domain.errors import Invalid
from wuphf_domain.onboarding.sites import Frontier, resolved, website_in

HOME = "https://tern.example/"


def order_of(*links):
    frontier = Frontier(HOME)
    frontier.take()
    frontier.add((url, "") for link in links if (url := resolved(link, HOME)))
    return [frontier.take() for _ in range(len(frontier))]


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" tern.example ", HOME),
        ("tern.example:8443/shop#top", "https://tern.example:8443/shop"),
        ("HTTP://tern.example", "http://tern.example/"),
    ],
)
def test_a_website_is_taken_as_people_type_it(typed, address):
    assert website_in(typed) == address


@pytest.mark.parametrize(
    "typed",
    ["file:///notes", "javascript:x()", "me:pw@tern.example", "https://me@tern.example", "a b", "http://["],
)
def test_what_is_no_website_is_refused(typed):
    with pytest.raises(Invalid, match="http or https"):
        website_in(typed)


def test_only_the_sites_own_pages_are_read():
    elsewhere = (
        *("http://10.0.0.1/", "//169.254.1.1/about", "http://[::1]/", "https://tern.example:8443/about"),
        *("https://tern.example.other.example/", "https://tern.example@other.example/", "mailto:a@b.example"),
    )

    assert order_of(*elsewhere, "http://www.tern.example/team") == ["http://www.tern.example/team"]


def test_a_page_is_read_once_and_pictures_and_sign_outs_never():
    assert order_of("/", "/team", "/team/", "/team#mara", "/logo.PNG", "/log-out") == [f"{HOME}team"]


def test_pages_about_the_company_come_first_and_its_blog_last():
    links = ("blog", "recipes", "products/box", "about")

    assert order_of(*links) == [f"{HOME}{path}" for path in reversed(links)]
