"""`wuphf mcp` where no office runs."""

import asyncio
import os
import signal
import time

import psutil
import pytest

from tests.support.mcp_clients import answer, over_stdio, refusal, unopened_home
from tests.support.office import running_office
from tests.support.repositories import git
from tests.support.waiting import eventually
from wuphf_broker.mcp.tools import MEMORY_TOOLS
from wuphf_cli.choices import Provider
from wuphf_cli.ports import free_port
from wuphf_cli.shared.starter import office_in
from wuphf_cli.supervision.processes import ProcessId
from wuphf_domain.errors import NotFound

PAGE = "team/plan.md"


@pytest.fixture
def unopened(tmp_path, outside_servers):
    with unopened_home(tmp_path, outside_servers) as home_and_environment:
        yield home_and_environment


async def test_clients_that_start_together_share_an_office_which_up_takes_over(unopened):
    home, environment = unopened
    async with (
        over_stdio(home.path, environment, called="one") as one,
        over_stdio(home.path, environment, called="other") as other,
    ):
        await asyncio.gather(
            answer(one, "team_wiki_write", article_path=PAGE, content="First\n"),
            answer(other, "team_wiki_write", article_path="team/other.md", content="Other\n"),
        )
        shared = home.shared_supervisor()
        started = [ProcessId.of(pid) for pid in home.processes().values()]
        assert psutil.Process() not in psutil.Process(shared.pid).parents()
        with home.client() as owner, pytest.raises(NotFound, match="wuphf up"):
            owner.post_message("general", "Is anyone here?")

        with running_office(home.path, None, environment=environment, private_nats=True) as office:
            assert [process for process in (shared, *started) if process.is_alive()] == []
            assert office.get("/office-members")["lead"] == "ceo"
            await answer(one, "team_wiki_write", article_path=PAGE, content="Second\n", mode="replace")
            assert PAGE in await answer(other, "team_wiki_search", pattern="second")
            assert home.shared_supervisor() is None

    assert git(home.path / "wiki", "log", "--format=%an", "--", PAGE).split() == ["one", "one"]


async def test_it_stops_when_unused_but_not_while_work_is_owed_and_a_call_starts_it_again(unopened):
    home, environment = unopened
    async with over_stdio(home.path, environment | {"WUPHF_IDLE_SECONDS": "2"}) as client:
        # A projector that has been halted leaves the office short of idle.
        projector = await eventually(lambda: home.processes().get("projector"))
        os.kill(projector, signal.SIGSTOP)
        first = home.shared_supervisor()
        try:
            await answer(client, "team_wiki_write", article_path=PAGE, content="The walrus waits.\n")
            await eventually(lambda: time.time() - home.use_file.stat().st_mtime > 8)
            assert "broker" in home.processes()
        finally:
            os.kill(projector, signal.SIGCONT)

        await eventually(lambda: not first.is_alive())
        assert home.processes() == {}

        assert PAGE in await answer(client, "team_wiki_search", pattern="walrus")


async def test_tools_are_listed_before_there_is_an_office_and_a_call_says_that_it_is_starting(unopened):
    home, environment = unopened
    never_up = {"WUPHF_NATS_URL": f"nats://127.0.0.1:{free_port()}", "WUPHF_START_WAIT_SECONDS": "1"}
    async with over_stdio(home.path, environment | never_up) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == list(MEMORY_TOOLS)
        assert "The office is starting" in await refusal(client, "team_wiki_list")
        await eventually(home.shared_supervisor)


async def test_a_call_says_why_the_office_could_not_start(tmp_path):
    nothing_to_fetch = {
        "HOME": str(tmp_path),
        "PATH": str(tmp_path),
        "WUPHF_CACHE_DIR": str(tmp_path / "cache"),
        "WUPHF_CONDA_CHANNEL": (tmp_path / "no-channel").as_uri(),
        "WUPHF_START_WAIT_SECONDS": "120",
    }
    async with over_stdio(tmp_path / "home", nothing_to_fetch) as client:
        assert "could not start. Could not download" in await refusal(client, "team_wiki_list")


def test_python_can_have_an_office_for_the_length_of_a_block(unopened, monkeypatch):
    home, environment = unopened
    for variable, value in environment.items():
        monkeypatch.setenv(variable, value)

    with office_in(home, Provider.NONE) as client:
        assert client.write(PAGE, "Written\n").path == PAGE

    assert (home.has_supervisor(), home.processes()) == (False, {})
