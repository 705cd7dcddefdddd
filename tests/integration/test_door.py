"""Bad input gets a 4xx that names the cause."""

import json

import httpx2
import pytest

from tests.support.office import OPEN_ROUTES, unique
from wuphf_domain.limits import FILE_BYTES, MESSAGE_BYTES, REQUEST_BYTES

JSON = {"Content-Type": "application/json"}


def assert_refused(response, status, cause):
    assert (response.status_code, cause in response.json()["message"]) == (status, True), response.text


@pytest.mark.parametrize(
    ("authorization", "cause"),
    [("", "no token"), ("Basic abc", "no token"), ("Bearer wrong", "token is wrong")],
)
def test_every_route_but_the_probes_needs_the_owners_token(office, authorization, cause):
    routes = office.get("/openapi.json")["paths"]
    assert len(routes) > 10
    for path, methods in routes.items():
        for method in methods if path not in OPEN_ROUTES else ():
            response = office.api.request(
                method, path.removeprefix("/api"), headers={"Authorization": authorization}
            )
            assert_refused(response, 401, cause)


def test_health_needs_no_token_and_gives_none_away(office):
    assert httpx2.get(f"{office.url}/api/health", trust_env=False).json() == {"status": "ok"}


def test_the_owners_token_is_no_turns_token(office):
    assert_refused(office.api.post("/mcp", json={}), 401, "running turn")


@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("Origin", "https://example.com"),
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", "null"),
        ("Host", "example.com"),
        ("Host", "localhost.example.com"),
        ("Host", "["),
    ],
)
def test_another_site_can_do_nothing_even_with_the_token(office, header, value):
    response = office.api.post("/messages", json={"content": "forged"}, headers={header: value})

    assert_refused(response, 403, header)
    assert "access-control-allow-origin" not in response.headers


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("../outside.md", "leaves the wiki"),
        ("/tmp/outside.md", "leaves the wiki"),
        ("team/../../outside.md", "leaves the wiki"),
        (".git/config", "enters .git"),
        ("team/.GIT/x.md", "enters .git"),
        ("team/.g\u200cit/x.md", "enters .git"),
        ("team\\x.md", "character"),
        ("team/a\nb.md", "character"),
        ("team//x.md", "empty part"),
        (f"team/{'x' * 300}.md", "longer than"),
    ],
)
def test_a_path_must_stay_in_the_wiki(office, path, cause):
    assert_refused(office.api.post("/wiki/write", json={"path": path, "content": "x"}), 400, cause)
    assert_refused(office.api.get("/wiki/read", params={"path": path}), 400, cause)


@pytest.mark.parametrize(("path", "cause"), [("wiki/artifacts/x/y.md", "team/"), ("team/x.txt", ".md")])
def test_a_page_is_markdown_under_team(office, path, cause):
    assert_refused(office.api.post("/wiki/write", json={"path": path, "content": "x"}), 400, cause)


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("/messages", {"channel": "nowhere", "content": "x"}, 404, "no channel 'nowhere'"),
        ("/messages", {"channel": "general.>", "content": "x"}, 404, "no channel"),
        ("/messages", {"channel": "general", "content": " "}, 400, "empty"),
        ("/messages", {}, 400, "content: Field required"),
        (
            "/messages",
            {"channel": "general", "content": "x", "tagged": ["nobody"]},
            404,
            "no member 'nobody'",
        ),
        ("/messages", {"channel": "general", "content": "a\0b"}, 400, "NUL"),
        ("/messages", {"channel": "general", "content": "a\ud800b"}, 400, "lone surrogate"),
        (
            "/messages",
            {"channel": "general", "content": "x" * (MESSAGE_BYTES + 1)},
            413,
            f"{MESSAGE_BYTES:,}",
        ),
        ("/messages", {"chanel": "dm-ceo", "content": "x"}, 400, "chanel"),
        (
            "/wiki/write",
            {"path": "team/x.md", "content": "x", "expected_version": "abc"},
            400,
            "expected_version",
        ),
        ("/wiki/write", {"path": "team/x.md", "content": "x", "expected_sha": ""}, 400, "expected_sha"),
        ("/channels", {"slug": "a.b"}, 400, "slug"),
        ("/channels", {"slug": "a\n"}, 400, "slug"),
        ("/channels", {"slug": "dm-x"}, 400, "DMs"),
        ("/wiki/write", {"path": "team/x.md", "content": "\0"}, 400, "NUL"),
        ("/wiki/write", {"path": "team/x.md", "content": "x", "commit_message": "\udfff"}, 400, "surrogate"),
        ("/wiki/write", {"path": "team/x.md", "content": "x", "mode": "keep"}, 400, "mode"),
        ("/wiki/write", {"path": "team/x.md", "content": "x" * (FILE_BYTES + 1)}, 413, f"{FILE_BYTES:,}"),
        ("/wiki/import", {"files": [{"path": "team/x.md", "content": "not base64"}]}, 400, "content"),
        ("/artifacts", {"source": "../x", "text": "x"}, 400, "source"),
        ("/artifacts", {"source": "mail", "text": "x" * (FILE_BYTES + 1)}, 413, f"{FILE_BYTES:,}"),
        ("/artifacts", {"source": "mail", "text": "x", "occurred_at": "03/04/2025"}, 400, "occurred_at"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_names_its_cause(office, route, body, status, cause):
    assert_refused(office.api.post(route, content=json.dumps(body), headers=JSON), status, cause)


@pytest.mark.parametrize(
    ("route", "query", "status", "cause"),
    [
        ("/messages", {"channel": "nowhere"}, 404, "no channel"),
        ("/messages", {"since_id": 10**30}, 400, "since_id"),
        ("/messages", {"limit": 501}, 400, "500"),
        ("/search", {"q": "a\0b"}, 400, "NUL"),
        ("/search", {"q": "x" * 501}, 400, "500"),
        ("/search", {"q": "x", "type": "poem"}, 400, "type"),
        ("/wiki/read", {"path": "team/absent.md"}, 404, "no file"),
        ("/nothing", {}, 404, "no route"),
    ],
)
def test_a_bad_query_names_its_cause(office, route, query, status, cause):
    assert_refused(office.api.get(route, params=query), status, cause)


@pytest.mark.parametrize(
    ("body", "headers", "cause"),
    [
        (b"{", JSON, "not valid JSON"),
        (b"[" * 100_000, JSON, "nested too deeply"),
        (b'{"content": "\xff"}', JSON, "utf-8"),
        (b'{"content": "x"}', {"Content-Type": "text/plain"}, "Content-Type"),
    ],
    ids=["cut short", "nested", "not utf-8", "not declared"],
)
def test_a_body_that_is_not_json_says_so(office, body, headers, cause):
    assert_refused(office.api.post("/messages", content=body, headers=headers), 400, cause)


@pytest.mark.parametrize("framed", [bytes, lambda body: iter([body])], ids=["declared", "chunked"])
def test_a_request_over_the_limit_is_refused(office, framed):
    response = office.api.post("/messages", content=framed(b" " * (REQUEST_BYTES + 1)), headers=JSON)

    assert_refused(response, 413, f"{REQUEST_BYTES:,}")


def test_a_symbolic_link_leads_nowhere(office, tmp_path):
    link = unique("link")
    (tmp_path / "secret.md").write_text("secret")
    (office.wiki / "team").mkdir(exist_ok=True)
    (office.wiki / "team" / link).symlink_to(tmp_path)

    for _ in ("as it lies in the work tree", "and once it is committed"):
        write = office.api.post("/wiki/write", json={"path": f"team/{link}/new.md", "content": "x"})
        assert_refused(write, 400, "symbolic link")
        office.git("add", f"team/{link}")
        office.git("commit", "--allow-empty", "--message=Link")

    assert_refused(
        office.api.get("/wiki/read", params={"path": f"team/{link}/secret.md"}), 400, "symbolic link"
    )
    assert [file.name for file in tmp_path.iterdir()] == ["secret.md"]
