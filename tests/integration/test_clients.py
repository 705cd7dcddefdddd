"""Outside MCP clients of an office that is running."""

import asyncio
import base64
import json
import subprocess

import pytest

from tests.support.mcp_clients import answer, over_http, over_stdio, refusal
from tests.support.office import OPEN_ROUTES, unique
from tests.support.waiting import PATIENCE, eventually
from wuphf_broker.mcp.tools import MEMORY_TOOLS
from wuphf_domain.limits import FILE_BYTES, REQUEST_BYTES
from wuphf_domain.office.clients import INSTRUCTIONS

WRITE, READ, LIST = "team_wiki_write", "team_wiki_read", "team_wiki_list"
SECRET = "ghp_" + "a1B2" * 9


@pytest.fixture
def page():
    return f"team/{unique('page')}.md"


@pytest.fixture
def made(office):
    return office.post("/clients", name=unique("client"))


def through_proxy(office, *flags, **how):
    return over_stdio(office.home, office.environment | {"WUPHF_START_WAIT_SECONDS": "120"}, *flags, **how)


def authors(office, page):
    return office.git("log", "--format=%an", "--", page).split()


@pytest.mark.parametrize(
    ("name", "status"),
    [
        *((kept, 409) for kept in ("you", "human", "system", "archivist", "ceo")),
        *((odd, 400) for odd in ("", "Ana", "a.b", "a\n", "x" * 65)),
    ],
)
def test_a_client_cannot_take_just_any_name(office, name, status):
    response = office.api.post("/clients", json={"name": name})

    assert (response.status_code, "name" in response.json()["message"]) == (status, True)


def test_a_token_works_on_no_other_route(office, made):
    headers = {"Authorization": f"Bearer {made['token']}"}
    for path, methods in office.get("/openapi.json")["paths"].items():
        for method in methods if path not in OPEN_ROUTES else ():
            response = office.api.request(method, path.removeprefix("/api"), headers=headers)
            assert (response.status_code, "only on /api/mcp" in response.text) == (401, True)


def test_a_token_is_made_once_listed_without_its_secret_and_revoked_for_good(office):
    key, name = unique("key"), unique("client")
    made = office.post("/clients", key, name=name)
    assert office.post("/clients", key, name=name) == made
    token = made.pop("token")
    assert made in office.get("/clients")["clients"]

    assert [office.api.delete(f"/clients/{made['id']}").json() for _ in range(2)] == [made, made]

    assert office.api.post("/clients", json={"name": name}, headers={"Idempotency-Key": key}).is_error
    assert made not in office.get("/clients")["clients"]
    refused = office.api.post("/mcp", json={}, headers={"Authorization": f"Bearer {token}"})
    assert (refused.status_code, "revoked" in refused.text) == (401, True)
    assert office.api.delete("/clients/unknown").status_code == 404


async def test_a_client_has_the_memory_and_no_chat(office, made, page):
    async with over_http(office, made["token"]) as client:
        assert client.instructions == INSTRUCTIONS
        hints = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
        assert list(hints) == list(MEMORY_TOOLS)
        assert (hints[READ].read_only_hint, hints[WRITE]) == (True, None)
        assert "no tool" in await refusal(client, "team_broadcast", content="Hello", channel="general")
        await answer(client, WRITE, article_path=page, content="The quokka is fed at noon.\n")
        assert page in await answer(client, "team_wiki_search", pattern="quokka")

    assert authors(office, page) == [made["name"]]
    assert f"{made['name']} {WRITE}: wrote {page}" in office.cli("tail", "--no-follow").stdout


async def test_a_client_replaces_only_the_version_that_it_read(office, made, page):
    office.write(page, "One\n")
    async with over_http(office, made["token"]) as client:
        edit = {"article_path": page, "mode": "replace"}
        assert "Read all of it" in await refusal(client, WRITE, **edit, content="Unread\n")
        await answer(client, READ, article_path=page)
        office.write(page, "Two\n", "replace")
        for content in ("Stale\n", "One\n"):
            assert "has changed" in await refusal(client, WRITE, **edit, content=content)
        await answer(client, READ, article_path=page)
        for content in ("Three\n", "Two\n", "Three\n"):
            await answer(client, WRITE, **edit, content=content)
            assert (office.wiki / page).read_text() == content


@pytest.mark.parametrize("mode", ["create", "replace", "append_section"])
def test_a_call_that_is_repeated_under_its_key_takes_effect_once(office, made, page, mode):
    headers = {"Authorization": f"Bearer {made['token']}", "Accept": "application/json"}
    call = {"name": WRITE, "arguments": {"article_path": page, "content": "Once\n", "mode": mode}}
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}

    first, second = (
        office.api.post("/mcp", json=request, headers=headers | {"Idempotency-Key": "k"}).json()["result"]
        for _ in range(2)
    )

    assert (first, first["isError"]) == (second, False)
    assert [event["type"] for event in office.events() if event["actor"] == made["name"]].count(
        "wuphf.tool.called.v1"
    ) == 1
    assert office.git("log", "--format=%an").split().count(made["name"]) == 1


async def test_secrets_reach_neither_git_nor_the_bus(office, made, page):
    async with over_http(office, made["token"]) as client:
        said = await answer(
            client,
            WRITE,
            article_path=page,
            content=f"# CI\n\nUse {SECRET}\n",
            commit_message=f"Add {SECRET}",
        )
        await answer(client, "team_wiki_search", pattern=SECRET)
        assert "secret" in await refusal(client, WRITE, article_path=f"team/{SECRET}.md", content="x")

    assert "GitHub token on line 3" in said
    assert "In the commit message" in said
    assert (office.wiki / page).read_text() == "# CI\n\nUse [masked GitHub token]\n"
    assert SECRET not in office.git("log", "--patch", f"--author={made['name']}") + json.dumps(
        office.events()
    )


async def test_a_long_list_comes_by_folder_and_in_parts(office, made):
    folder, content = f"team/{unique('many')}", base64.b64encode(b"# Title\n").decode()
    paths = [f"{folder}/top.md", *(f"{folder}/deep/{number:03}.md" for number in range(130))]
    office.post("/wiki/import", files=[{"path": path, "content": content} for path in paths])

    async with over_http(office, made["token"]) as client:
        top = await answer(client, LIST, folder=folder)
        parts = [(await answer(client, LIST, folder=f"{folder}/deep/", part=n)).splitlines() for n in (1, 2)]
        assert "ends with part 2" in await refusal(client, LIST, folder=f"{folder}/deep", part=3)
        assert await answer(client, LIST, folder=folder[:-1]) == "No pages."

    assert list(map(json.loads, top.splitlines())) == [
        {"folder": f"{folder}/deep/", "pages": 130},
        {"path": paths[0], "title": "Title"},
    ]
    assert [json.loads(line)["path"] for part in parts for line in part[:-1]] == paths[1:]


@pytest.mark.parametrize(
    ("flags", "how", "author"),
    [
        ((), {"called": "Some Editor", "mode": "legacy"}, "some-editor"),
        ((), {"called": "Human", "mode": "2026-07-28"}, "human-client"),
        (("--name", "scribe"), {}, "scribe"),
    ],
)
async def test_the_proxy_acts_under_the_clients_name(office, page, flags, how, author):
    async with through_proxy(office, *flags, **how) as client:
        await answer(client, WRITE, article_path=page, content="Größe 大\n")
        assert "Größe 大" in await answer(client, READ, article_path=page)

    assert authors(office, page) == [author]


async def test_the_proxy_lists_what_the_office_lists_and_refuses_what_is_too_large(office, made, page):
    async with through_proxy(office) as client, over_http(office, made["token"]) as direct:
        assert client.instructions == INSTRUCTIONS
        assert (await client.list_tools()).tools == (await direct.list_tools()).tools
        for limit in (FILE_BYTES, REQUEST_BYTES):
            assert f"{limit:,}" in await refusal(client, WRITE, article_path=page, content="x" * (limit + 1))


async def test_sessions_of_one_name_share_a_token_but_not_what_they_read(office, page):
    office.write(page, "One\n")
    name, edit = unique("twin"), {"article_path": page, "mode": "replace", "content": "Two\n"}
    async with through_proxy(office, called=name) as one, through_proxy(office, called=name) as other:
        await answer(one, READ, article_path=page)
        assert "Read all of it" in await refusal(other, WRITE, **edit)
        await answer(one, WRITE, **edit)

    assert [client["name"] for client in office.get("/clients")["clients"]].count(name) == 1


async def test_revoking_ends_a_session_of_the_proxy_and_a_new_one_gets_a_new_token(office):
    name = unique("gone")
    async with through_proxy(office, called=name) as client:
        await answer(client, LIST)
        [token] = [each for each in office.get("/clients")["clients"] if each["name"] == name]
        office.api.delete(f"/clients/{token['id']}")
        assert "revoked" in await refusal(client, LIST)
    async with through_proxy(office, called=name) as client:
        await answer(client, LIST)


@pytest.mark.parametrize("wait", ["120", "0"], ids=["by the proxy", "by the model"])
async def test_a_call_that_is_cut_off_and_repeated_takes_effect_once(office, page, wait):
    section = {"article_path": page, "mode": "append_section", "content": "Again\n"}
    async with over_stdio(office.home, office.environment | {"WUPHF_START_WAIT_SECONDS": wait}) as client:
        await answer(client, LIST)
        await asyncio.to_thread(office.settle)
        with office.paused("wiki-writer"):
            call = asyncio.create_task(client.call_tool(WRITE, section))
            await eventually(lambda: asyncio.to_thread(lambda: office.get("/status")["lag"]["work"]))
            await asyncio.to_thread(office.kill, "broker")
        assert (await call).is_error == (wait == "0")
        if wait == "0":
            await asyncio.to_thread(office.settle)
            await answer(client, WRITE, **section)
        assert (office.wiki / page).read_text().split() == ["Again"]

        await answer(client, WRITE, **section)

    assert (office.wiki / page).read_text().split() == ["Again", "Again"]


def test_the_proxy_prints_only_protocol_and_ends_with_its_input(office):
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "raw", "version": "1"},
    }
    requests = [("initialize", hello), ("tools/list", {}), ("tools/call", {"name": LIST})]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(office.command("mcp"), env=office.environment, text=True, **pipes) as proxy:
        for number, (method, params) in enumerate(requests):
            request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            print(json.dumps(request), file=proxy.stdin, flush=True)
            reply = json.loads(proxy.stdout.readline())
            assert (reply["id"], reply["result"].get("isError", False)) == (number, False)

        assert (proxy.communicate(timeout=PATIENCE)[0], proxy.returncode) == ("", 0)
