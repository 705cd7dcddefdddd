import json
import subprocess

import pytest

from wuphf_cli.mcp import descriptions


def test_the_list_of_tools_is_kept_until_the_code_changes(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise ChildProcessError

    (tmp_path / "some_tools").mkdir()
    (tmp_path / "some_tools/__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(descriptions._DEFINED_IN, "some_tools", "*.py")
    monkeypatch.setenv("WUPHF_CACHE_DIR", str(tmp_path / "cache"))
    tools = descriptions.start_describing()()
    assert "team_wiki_read" in [tool["name"] for tool in json.loads(tools)["tools"]]

    monkeypatch.setattr(subprocess, "Popen", refuse)
    assert descriptions.start_describing()() == tools

    (tmp_path / "some_tools/more.py").touch()
    with pytest.raises(ChildProcessError):
        descriptions.start_describing()
