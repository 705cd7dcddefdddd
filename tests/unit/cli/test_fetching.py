import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from wuphf_cli.fetching import FetchFailed
from wuphf_cli.fetching.cache import fetch_once
from wuphf_cli.fetching.conda import CondaProgram, NotInChannel

TOOL = CondaProgram("Tool", "tool-1", ("tool 1.*",))


@pytest.fixture
def channel(tmp_path, monkeypatch):
    """A conda channel in a folder, which lists the given packages but holds none of their files."""
    monkeypatch.setenv("WUPHF_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("WUPHF_CONDA_CHANNEL", (tmp_path / "channel").as_uri())

    def listing(*names: str) -> None:
        packages = {
            f"{name}-1.0-0.conda": {
                "name": name,
                "version": "1.0",
                "build": "0",
                "build_number": 0,
                "depends": [],
                "subdir": "noarch",
                "size": 1,
            }
            for name in names
        }
        (tmp_path / "channel" / "noarch").mkdir(parents=True)
        (tmp_path / "channel" / "noarch" / "repodata.json").write_text(
            json.dumps({"packages.conda": packages})
        )

    return listing


def test_failed_fetch_leaves_nothing_and_the_next_starts_afresh(tmp_path):
    def cut_short(draft):
        (draft / "half").touch()
        raise ConnectionError

    with pytest.raises(ConnectionError):
        fetch_once(tmp_path / "tool", cut_short)
    assert not (tmp_path / "tool").exists()

    fetched = fetch_once(tmp_path / "tool", lambda draft: (draft / "whole").touch())

    assert [file.name for file in fetched.iterdir()] == ["whole"]


def test_offices_that_start_together_fetch_once(tmp_path):
    together, drafts = threading.Barrier(4), []

    def start(_):
        together.wait()
        return fetch_once(tmp_path / "tool", drafts.append)

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(start, range(4))) == {tmp_path / "tool"}
    assert len(drafts) == 1


def test_package_that_the_channel_lacks_is_told_apart_from_a_fault(channel):
    channel("other")

    with pytest.raises(NotInChannel, match="has no Tool"):
        TOOL.fetch()


def test_download_that_fails_is_one_line_and_installs_nothing(channel):
    channel("tool")

    with pytest.raises(FetchFailed, match="Could not download Tool") as failure:
        TOOL.fetch()

    assert "\n" not in str(failure.value)
    assert not TOOL.prefix.exists()
