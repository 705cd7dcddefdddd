"""The guide's examples print what it says they print."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.office import running_office
from wuphf_cli.ports import free_port
from wuphf_client import AsyncOfficeClient, NotFound, Unavailable

GUIDE = Path(__file__).parents[2] / "docs/scripting.md"
INTERPRETERS = {"sh": ["bash", "-e", "-o", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def test_each_example_prints_what_the_guide_says(outside_servers, tmp_path):
    examples = re.findall(r"^```(sh|python)\n(.*?)^```", GUIDE.read_text(), re.MULTILINE | re.DOTALL)
    assert {language for language, _ in examples} == set(INTERPRETERS)

    with running_office(tmp_path / "home", outside_servers) as office:
        environment = office.environment | {"OFFICE": office.url, "TOKEN": office.token}
        for language, code in examples:
            printed = subprocess.check_output([*INTERPRETERS[language], code], env=environment, text=True)
            assert printed.splitlines() == re.findall(r"^# Prints: (.*)", code, re.MULTILINE)


async def test_the_async_client_fails_as_the_other_does(office):
    async with AsyncOfficeClient(office.url, office.token) as client:
        with pytest.raises(NotFound, match="nowhere"):
            await client.read("team/nowhere.md")
    async with AsyncOfficeClient(f"http://127.0.0.1:{free_port()}", "token") as client:
        with pytest.raises(Unavailable, match="No office answers"):
            await client.status()
