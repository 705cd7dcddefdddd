import subprocess

from tests.support.mcp_clients import unopened_home
from tests.support.office import WUPHF


def test_the_demo_shows_a_brief_and_its_authors_and_leaves_nothing(outside_servers, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    with unopened_home(tmp_path, outside_servers) as (_, environment):
        shown = subprocess.run(
            [WUPHF, "demo"], env=environment | {"TMPDIR": str(scratch)}, capture_output=True, text=True
        )

    assert (shown.returncode, shown.stderr) == (0, "")
    current, history = shown.stdout.partition("$ cat")[2].split("## History")
    assert ("9 March" in current, "2 March" in current, "2 March" in history) == (True, False, True)
    assert "Pam the Archivist" in shown.stdout.partition("$ git log")[2]
    assert list(scratch.iterdir()) == []
