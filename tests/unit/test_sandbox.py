from wuphf_workspace.sandbox import sandbox_problem


async def test_bubblewrap_is_tried_until_it_has_started_once(tmp_path, monkeypatch):
    starts, mended, program = (tmp_path / name for name in ("starts", "mended", "bwrap"))
    program.write_text(f"#!/bin/sh\nprintf x >> '{starts}'\necho no namespaces\ntest -e '{mended}'\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "no namespaces" in await sandbox_problem()

    mended.touch()

    assert [await sandbox_problem() for _ in range(3)] == [None] * 3
    assert starts.read_text() == "xx"
