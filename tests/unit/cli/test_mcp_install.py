"""Setting up a client whose own command is not on PATH. tests/runtimes does it with the command."""

import json
import subprocess
import tomllib

import pytest

from tests.support.office import WUPHF
from tests.support.repositories import put_files
from wuphf_cli.fetching.cache import cache_folder

CODEX = ".codex/config.toml"


def wuphf_mcp(user, *arguments):
    environment = {"HOME": str(user), "PATH": str(user), "WUPHF_CACHE_DIR": str(cache_folder())}
    return subprocess.run([WUPHF, "mcp", *arguments], env=environment, capture_output=True, text=True)


def entry_for(user, *flags):
    return {"command": str(WUPHF), "args": ["mcp", "--home", str(user.resolve() / ".wuphf"), *flags]}


def test_claudes_other_settings_stay_and_a_repeat_changes_nothing(tmp_path):
    own = {"theme": "dunkel ☾", "mcpServers": {"other": {"command": "x"}}}
    file = put_files(tmp_path, {".claude.json": json.dumps(own)}) / ".claude.json"

    assert f"added to {file}" in wuphf_mcp(tmp_path, "install", "claude").stdout

    own["mcpServers"]["wuphf-office"] = entry_for(tmp_path) | {"alwaysLoad": True}
    assert json.loads(written := file.read_bytes()) == own
    assert "Nothing was changed" in wuphf_mcp(tmp_path, "install", "claude").stdout
    assert file.read_bytes() == written


@pytest.mark.parametrize(
    "own",
    [
        "",
        '# Mine\r\nmodel = "m" # why\r\n',
        '[mcp_servers.a]\ncommand = "a"\n\n[features]\nx = true\n\n[mcp_servers.b]\ncommand = "b"',
        'mcp_servers = { a = { command = "a" } }\n',
    ],
)
def test_codex_keeps_its_settings_however_they_are_written(tmp_path, own):
    file = put_files(tmp_path, {CODEX: own}) / CODEX

    assert wuphf_mcp(tmp_path, "install", "codex").returncode == 0

    expected = tomllib.loads(own)
    expected.setdefault("mcp_servers", {})["wuphf-office"] = entry_for(tmp_path) | {"required": True}
    assert tomllib.loads(file.read_text()) == expected
    assert ("# Mine" in file.read_text()) == ("# Mine" in own)


def test_an_update_keeps_what_the_user_added_and_a_linked_file_stays_linked(tmp_path):
    own = '[mcp_servers.wuphf-office]\ncommand = "old"\ntool_timeout_sec = 99 # slow\n'
    kept = put_files(tmp_path, {"dotfiles/codex.toml": own}) / "dotfiles/codex.toml"
    (tmp_path / ".codex").mkdir()
    (tmp_path / CODEX).symlink_to(kept)

    assert "updated in" in wuphf_mcp(tmp_path, "install", "codex", "--name", "scribe").stdout

    entry = tomllib.loads(kept.read_text())["mcp_servers"]["wuphf-office"]
    assert entry == entry_for(tmp_path, "--name", "scribe") | {"tool_timeout_sec": 99}


@pytest.mark.parametrize(
    ("client", "name", "content"),
    [
        ("claude", ".claude.json", "{"),
        ("claude", ".claude.json", '{"mcpServers": []}'),
        ("codex", CODEX, "model = "),
        ("codex", CODEX, 'mcp_servers.a.command = "a"\nmodel = "m"\n'),
        ("codex", CODEX, '[mcp_servers.wuphf-office]\nurl = "http://localhost:7891/api/mcp"\n'),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_left_alone(tmp_path, client, name, content):
    file = put_files(tmp_path, {name: content}) / name

    [sentence] = wuphf_mcp(tmp_path, "install", client).stderr.splitlines()

    assert str(file) in sentence
    assert file.read_text() == content


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--name", "human"], "is kept"),
        (["install", "codex", "--name", "A B"], "lower-case"),
        (["--name", "scribe", "install", "codex"], "after `install`"),
    ],
)
def test_bad_options_are_refused_before_anything_is_made(tmp_path, arguments, cause):
    done = wuphf_mcp(tmp_path, *arguments)

    assert (cause in done.stderr, done.stdout, list(tmp_path.iterdir())) == (True, "", [])
