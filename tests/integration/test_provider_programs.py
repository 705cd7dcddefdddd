"""A CLI that is missing, broken or stuck, with no office. A script stands in for the CLI."""

import asyncio
import json
import sys
from types import SimpleNamespace

import psutil
import pytest

from tests.support.assignments import QUESTION, assignment, clean_environment, has_ended, provider_on
from tests.support.tool_server import TOKEN
from tests.support.waiting import eventually
from wuphf_providers.provider import NoModel

COMMANDS = {"claude-code": "claude", "codex": "codex", "opencode": "opencode"}
TOOLS = SimpleNamespace(url="http://127.0.0.1/never-called")
PREAMBLE = f"""#!{sys.executable}
import json, os, pathlib, signal, subprocess, sys
os.chdir(os.path.dirname(__file__))
if "models" in sys.argv:
    sys.exit(print('{{"models": []}}'))
"""

pytestmark = pytest.mark.parametrize("kind", COMMANDS)


@pytest.fixture
def program(tmp_path, kind):
    # Only this folder is on PATH, so that a real CLI is never found.
    with clean_environment(tmp_path, str(tmp_path)) as environment:
        environment |= {"WUPHF_SECRET_KEY": "PRIVATE", "UNRELATED_SECRET": "PRIVATE"}
        yield tmp_path / COMMANDS[kind]


@pytest.fixture
def provider(program, kind):
    return provider_on("http://127.0.0.1", kind)


def install(program, code):
    program.write_text(PREAMBLE + code)
    program.chmod(0o755)


async def test_a_missing_cli_says_how_to_install_it(provider, program):
    assert "npm install" in await provider.diagnose()

    program.write_text("#!/bin/sh\n")
    with pytest.raises(NoModel, match="not installed"):
        await provider.run(assignment(TOOLS))
    with pytest.raises(NoModel, match="not installed"):
        await provider.answer(QUESTION)


async def test_a_file_that_is_no_program_says_how_to_install_it(provider, program):
    program.write_bytes(b"\0\1\2")
    program.chmod(0o755)

    with pytest.raises(NoModel, match=r"cannot be started.*npm install"):
        await provider.run(assignment(TOOLS))


async def test_a_cli_that_fails_without_reading_a_long_prompt_is_quoted(provider, program):
    install(program, "print('not json'); sys.exit('out of cheese')")

    assert "status 1. out of cheese" in (await provider.run(assignment(TOOLS, "long " * 100_000))).problem


async def test_garbage_is_not_an_answer(provider, program):
    odd = [
        7,
        None,
        {"type": "step_finish", "part": 1},
        {"subtype": "init", "type": "system", "mcp_servers": 1},
    ]
    lines = "".join(f"{json.dumps(line)}\n" for line in odd).encode() + b"\xff\xfe\0\nPlease log in\n"
    install(program, f"sys.stdout.buffer.write({lines!r})")

    assert "status 0. Please log in. Ask again" in (await provider.run(assignment(TOOLS))).problem
    assert "gave no answer" in (await provider.answer(QUESTION)).problem


async def test_it_sees_no_secret_but_its_own_and_is_ended_whole(provider, program):
    install(
        program,
        "signal.signal(signal.SIGINT, signal.SIG_IGN)\n"
        "child = subprocess.Popen([sys.executable, '-c', 'import signal; signal.pause()'])\n"
        "pathlib.Path('new').write_text(json.dumps([child.pid, dict(os.environ), sys.argv]))\n"
        "os.rename('new', 'run')\n"
        "child.wait()",
    )
    running = asyncio.create_task(provider.run(assignment(TOOLS)))
    await eventually(program.with_name("run").exists)
    pid, environment, arguments = json.loads(program.with_name("run").read_text())
    child = psutil.Process(pid)

    running.cancel()
    await asyncio.wait([running])

    assert (environment["OFFICE_TOKEN"], "PRIVATE" in str(environment)) == (TOKEN, False)
    assert (TOKEN in str(arguments), "dummy" in str(arguments)) == (False, False)
    await eventually(lambda: has_ended(child))
