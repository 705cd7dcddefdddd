"""Offices side by side, through the commands alone."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support.office import WUPHF, Api
from wuphf_cli.fetching.cache import cache_folder
from wuphf_cli.home import Home
from wuphf_cli.office import SERVERS
from wuphf_cli.supervision.processes import ProcessId


class User:
    def __init__(self, folder):
        self.folder = folder
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "WUPHF_CACHE_DIR": str(cache_folder()),
            "WUPHF_EMBEDDING_MODEL": "none",
        }

    def tries(self, *arguments, **variables):
        command, environment = [WUPHF, *map(str, arguments)], self.environment | variables
        done = subprocess.run(
            command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        assert "Traceback" not in done.stderr
        return done

    def runs(self, *arguments):
        done = self.tries(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def workspaces(self):
        return {each["name"]: each for each in json.loads(self.runs("workspace", "list", "--json"))}

    @contextmanager
    def resumed(self, name):
        address, _, token = self.runs("workspace", "resume", name).split()[-1].partition("/#token=")
        office = Api(address.rpartition(":")[2], token)
        with office.api:
            office.settle()
            yield office


@pytest.fixture
def user(tmp_path):
    yield (user := User(tmp_path))
    for name in user.workspaces():
        user.runs("workspace", "pause", name)


def test_two_workspaces_share_nothing_and_a_shredded_one_comes_back_whole(user):
    for server in SERVERS:
        server.fetch()
    for name in ("acme", "zenith"):
        user.runs("workspace", "create", name, "--provider", "none")
    user.runs("workspace", "switch", "zenith")

    with user.resumed("acme") as acme, user.resumed("zenith") as zenith:
        for office, animal in ((acme, "walrus"), (zenith, "pelican")):
            office.write("team/mascot.md", f"# Mascot\n\nOur mascot is a {animal}.\n")
            office.say("general", f"Feed the {animal}")
            office.settle()
        assert (len(acme.search("walrus")), acme.search("pelican"), zenith.search("walrus")) == (2, [], [])
        assert acme.api.get(f"{zenith.api.base_url}status").status_code == 401
        assert "pelican" in user.runs("search", "mascot")
        assert "walrus" in user.runs("search", "mascot", "--workspace", "acme")
        home, chat = Home(Path(user.workspaces()["zenith"]["home"])), zenith.said("general")

        assert "add --yes" in user.tries("shred").stderr
        processes = home.processes()
        user.runs("shred", "--yes")
        assert not home.path.exists()
        assert [name for name, pid in processes.items() if ProcessId.of(pid)] == []
        assert [name for name, each in user.workspaces().items() if each["running"]] == ["acme"]
        user.runs("workspace", "pause", "acme")

    user.runs("--workspace=zenith", "init", "--provider", "none")
    with user.resumed("zenith") as fresh:
        assert (fresh.get("/onboarding")["is_due"], fresh.search("pelican")) == (True, [])
    assert "begun since" in user.runs("shred", "--undo")
    with user.resumed("zenith") as zenith:
        assert (zenith.said("general"), len(zenith.search("pelican"))) == (chat, 2)


def test_a_shredded_workspace_leaves_the_list_and_is_restored_with_its_settings(user):
    user.runs("workspace", "create", "Acme", "--pack", "revops")
    user.runs("workspace", "switch", "ACME")

    user.runs("workspace", "shred", "acme", "--yes")
    assert [(name, each["current"]) for name, each in user.workspaces().items()] == [("main", True)]

    user.runs("workspace", "create", "other")
    user.runs("workspace", "restore", "acme")
    assert len({each["url"] for each in user.workspaces().values()}) == 3
    assert "revops" in user.runs("config", "--workspace", "acme")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("workspace create acme", "already"),
        ("workspace create main", "already"),
        ("workspace create ../out", "only lower-case letters"),
        ("workspace create new --pack nope", "nope"),
        ("workspace switch acne", "There are: main, acme"),
        ("workspace restore new", "No shredded office"),
        ("workspace shred main --yes", "no office"),
        ("status --workspace acme --home elsewhere", "either"),
        ("status --workspace", "takes a name"),
        ("shred --yes --home ~", "not the home of an office"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(user, arguments, cause):
    user.runs("workspace", "create", "acme")
    before = sorted(user.folder.rglob("*"))

    assert cause in user.tries(*arguments.split()).stderr
    assert (sorted(user.folder.rglob("*")), list(user.workspaces())) == (before, ["main", "acme"])


def test_a_workspace_does_not_start_on_a_shared_store_or_a_taken_port(user):
    user.runs("workspace", "create", "acme")

    for command in (("workspace", "resume", "acme"), ("up", "--workspace", "acme")):
        assert "unset WUPHF_WIKI_DIR" in user.tries(*command, WUPHF_WIKI_DIR="wiki").stderr
    with socket.create_server(("127.0.0.1", urlsplit(user.workspaces()["acme"]["url"]).port)):
        assert "is taken" in user.tries("workspace", "resume", "acme").stderr


def test_shred_names_the_workspace_to_reopen_and_an_empty_one_is_still_asked_about(user):
    user.runs("workspace", "create", "acme")

    assert "`wuphf up --workspace acme`" in user.runs("shred", "--workspace", "acme", "--yes")
    assert "add --yes" in user.tries("workspace", "shred", "acme").stderr
    assert "acme" in user.workspaces()


def test_commands_and_workspaces_complete_in_a_shell(user):
    def completed(words):
        typed = {"COMP_WORDS": f"wuphf {words}", "COMP_CWORD": str(len(words.split()))}
        return user.tries(_WUPHF_COMPLETE="complete_bash", **typed).stdout.split()

    user.runs("workspace", "create", "acme")

    assert completed("workspace re") == ["resume", "restore"]
    assert completed("up --memory-backend n") == ["nex", "none"]
    assert completed("workspace switch a") == completed("--workspace a") == ["acme"]
