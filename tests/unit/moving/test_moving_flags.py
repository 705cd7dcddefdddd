"""The original's flags, variables and settings, and its not running."""

import json
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support.original import leave
from tests.unit.cli.test_app import exit_of
from wuphf_cli import original
from wuphf_cli.choices import Choices
from wuphf_cli.commands.original import in_our_spelling
from wuphf_cli.commands.setup import init
from wuphf_cli.home import Home
from wuphf_cli.ports import free_port
from wuphf_cli.workspaces.shredding import shred
from wuphf_config.document import ConfigFile
from wuphf_config.pack_files import find_pack, load_pack
from wuphf_domain.errors import Conflict, Invalid
from wuphf_domain.moving.settings import respelt_variables


@pytest.fixture
def home(tmp_path):
    leave(tmp_path / ".wuphf")
    return Home.at(tmp_path / ".wuphf")


@contextmanager
def program_named_wuphf(folder, *flags, **variables):
    command = [shutil.copy(shutil.which("cat"), folder / "wuphf"), "--", "-", *flags]
    with subprocess.Popen(command, env=variables, stdin=-1) as process:
        yield process


@contextmanager
def answering_health(health):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(health).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


@pytest.mark.parametrize("variable", ["HOME", "WUPHF_RUNTIME_HOME"])
def test_start_is_refused_while_the_original_runs_on_the_home(monkeypatch, tmp_path, home, variable):
    with program_named_wuphf(tmp_path, **{"HOME": "/elsewhere", variable: str(tmp_path)}) as process:
        sentence = exit_of(monkeypatch, "--home", home.path, "--broker-port", free_port())

    assert f"(process {process.pid}) is running on {home.path}" in sentence
    assert [each.name for each in home.path.iterdir()] == ["team"]


def test_original_in_a_workspace_may_be_on_any_home_that_is_still_to_be_adopted(tmp_path, home):
    with program_named_wuphf(tmp_path, "--workspace=acme", HOME="/elsewhere"):
        with pytest.raises(Conflict, match="running in a workspace"):
            original.check_original_is_stopped(home, free_port())
        with home.supervised():
            original.check_original_is_stopped(home, free_port())


def test_home_is_not_shredded_under_the_original(tmp_path, home):
    with program_named_wuphf(tmp_path, HOME=str(tmp_path)), pytest.raises(Conflict, match="Stop it first"):
        shred(home)

    assert home.path.exists()


def test_original_that_is_only_heard_on_its_port_counts_until_it_is_seen_elsewhere(tmp_path, home):
    with answering_health({"status": "ok", "session_mode": "office"}) as port:
        with pytest.raises(Conflict, match=f"answers on port {port}"):
            original.check_original_is_stopped(home, port)
        with program_named_wuphf(tmp_path, HOME=str(tmp_path / "other")):
            original.check_original_is_stopped(home, port)


def test_broker_port_that_another_program_has_is_refused_as_taken(monkeypatch, home):
    monkeypatch.setattr("wuphf_cli.office._on_stop_signal", lambda _: None)
    with answering_health({"status": "ok"}) as port, socket.create_server(("127.0.0.1", 0)) as probe:
        web_port = probe.getsockname()[1]
        probe.close()
        sentence = exit_of(monkeypatch, "--home", home.path, "--broker-port", port, "--web-port", web_port)

    assert f"Port {port} is taken" in sentence
    assert "--broker-port" in sentence


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        (["upgrade"], "does not upgrade itself"),
        (["import", "--from", "legacy"], "`wuphf up --home DIR` adopts"),
        (["--no-open", "--legacy-tui"], "`wuphf chat` in another terminal"),
        (["--from-scratch", "--blueprint", "revops"], "either --from-scratch or --pack"),
        (["-broker-port", "7000", "-web-port=7000"], "must differ"),
        (["--memory-backend", "paper"], "memory_backend"),
        (["--cmd", "/lokup x"], "Is it `/lookup`?"),
        (["--cmd", ""], "takes a slash command"),
        (["--cmd", "tasks"], "run `wuphf up` first"),
    ],
)
def test_what_cannot_be_done_says_why(monkeypatch, tmp_path, arguments, sentence):
    monkeypatch.setenv("WUPHF_HOME", str(tmp_path))

    assert sentence in exit_of(monkeypatch, *arguments)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("log -agent ceo -limit=5 -json", "log --agent ceo --limit=5 --json"),
        ("memory migrate -from nex -dry-run=true", "memory migrate --from nex --dry-run"),
        ("--unsafe=false -collab=1 --1o1=t", "--collab --1o1=t"),
    ],
)
def test_flags_as_go_takes_them(theirs, ours):
    assert in_our_spelling(theirs.split()) == ours.split()


def test_words_of_a_subcommand_are_not_respelt():
    assert in_our_spelling(["search", "-pack"]) == ["search", "-pack"]


def test_runtime_home_stands_for_the_users_folder(monkeypatch, tmp_path):
    monkeypatch.delenv("WUPHF_HOME", raising=False)
    monkeypatch.setenv("WUPHF_RUNTIME_HOME", str(tmp_path))

    assert Home.at(None).path == tmp_path / ".wuphf"


@pytest.mark.parametrize(
    ("name", "theirs", "ours"),
    [
        ("WUPHF_TURN_TIMEOUT", "1h2m30s", "3750"),
        ("WUPHF_TURN_TIMEOUT", "240", None),
        ("WUPHF_ONE_ON_ONE", "1", "lead"),
        ("WUPHF_ONE_ON_ONE", "false", ""),
        ("WUPHF_ONE_ON_ONE", "pm", None),
    ],
)
def test_variables_in_the_originals_spelling(name, theirs, ours):
    assert respelt_variables({name: theirs}).get(name) == ours


def test_config_that_only_the_original_takes_is_read_and_left_as_it_is(home):
    config = {"llm_provider": "mlx-lm", "company_goals": "Grow. " * 99, "max_concurrent_agents": 0}
    (home.path / "config.json").write_text(text := json.dumps(config | {"blueprint": "niche-crm"}))

    Choices(7000).check(home.path)

    values = ConfigFile(home.path).values()
    assert (values["llm_provider"], len(values["company_goals"])) == ("none", 400)
    assert len(ConfigFile(home.path).notices()) == 3
    assert (home.path / "config.json").read_text() == text


def test_openclaw_session_gets_the_name_that_its_dm_has(home):
    bridges = [{"session_key": "agent:main:main", "slug": "My_Claw", "display_name": None}]
    (home.path / "config.json").write_text(json.dumps({"openclaw_bridges": bridges}))

    assert ConfigFile(home.path).values()["openclaw_bridges"] == [
        {"session_key": "agent:main:main", "slug": "my-claw"}
    ]
    assert "@my-claw" in ConfigFile(home.path).notices()[0]


def test_init_keeps_the_originals_values(home):
    config = {"llm_provider": "mlx-lm", "company_description": "Grow. " * 99, "blueprint": "niche-crm"}
    (file := home.path / "config.json").write_text(json.dumps(config))

    init(owner="Ana", home=home.path)

    assert json.loads(file.read_text()).items() >= (config | {"owner_name": "Ana"}).items()


def test_variable_that_is_not_used_is_named(monkeypatch, home):
    monkeypatch.setenv("WUPHF_ENTITY_SYNTHESIS_MODE", "demand")
    monkeypatch.setenv("WUPHF_BROKER_TOKEN", "short")

    assert [each.split()[0] for each in original.notices(home, None)] == [
        "WUPHF_ENTITY_SYNTHESIS_MODE",
        "WUPHF_BROKER_TOKEN",
    ]
    with pytest.raises(Invalid, match="at least 16"):
        original.share_token_with_scripts(home)


def test_from_scratch_is_a_lead_alone(tmp_path):
    assert [each.slug for each in load_pack(find_pack("from-scratch", tmp_path)).members] == ["ceo"]
