"""A backup of a working office, and what comes back from it."""

import asyncio
import hashlib
import io
import itertools
import json
import os
import stat
import subprocess
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from tests.support import servers
from tests.support.actions import NOON, action
from tests.support.office import WUPHF
from tests.support.scripted_model import Hold, Say
from tests.support.team import scripted_team
from tests.support.waiting import PATIENCE, wait_for
from wuphf_bus.bus import connect
from wuphf_bus.dumps import KEPT, LEFT_OUT, Stored, write_message
from wuphf_bus.envelope import Origin
from wuphf_bus.settings import KeyedSettings
from wuphf_bus.vault import Vault
from wuphf_cli.backups.actions import void_approvals
from wuphf_cli.credentials import provide_office_secrets, server_password
from wuphf_cli.fetching.cache import cache_folder
from wuphf_cli.home import Home
from wuphf_domain.actions import proposals

LARGE = "# Large\n\n" + "A long page that travels through the object store.\n" * 12_000


@dataclass
class Original:
    """What the office had acknowledged, or answered, by the time of the backup."""

    file: Path
    home: Path
    messages: dict = field(default_factory=dict)
    pages: list = field(default_factory=list)
    seen: dict = field(default_factory=dict)


def wuphf(*arguments, **variables):
    environment = {"PATH": os.environ["PATH"], "WUPHF_CACHE_DIR": str(cache_folder()), **variables}
    done = subprocess.run([WUPHF, *map(str, arguments)], env=environment, capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    return done


def on_bus(home, action):
    async def run():
        settings = KeyedSettings.load(home)
        async with connect(settings.nats_url, "test") as bus:
            return await action(bus, await Vault.open(bus, settings.secret_key))

    return asyncio.run(run())


def settled_views(office):
    return {
        "dm": office.get("/messages", channel="dm-ceo", since_id=0)["messages"],
        "tasks": office.get("/tasks", include_done=True)["tasks"],
        "hits": [
            (hit["path"], hit["line"], hit["text"]) for hit in office.search("zeppelin", under="team/a/")
        ],
    }


@pytest.fixture(scope="module")
def original(outside_servers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    with scripted_team(folder / "home", outside_servers) as team:
        office, original = team.office, Original(folder / "office.zip", folder / "home")
        team.follows(lambda turn: [Say("Answered.")] if not turn.task else [])
        office.post("/config", max_steps=17)
        office.write("team/a/fleet.md", "# Fleet\n\nThe zeppelin leaves at noon.\n")
        office.write("team/a/crew.md", "# Crew\n\nMara flies the zeppelin.\n")
        office.ask("dm-ceo", "An old question")
        team.move(team.open("A task that was dropped", owner="gtm"), "cancel")
        erased = office.say("dm-eng", "/help")
        original.seen["key"] = office.post("/messages", key="once", channel="dm-ceo", content="Once")["id"]
        waiting = proposals.propose(action(id="action-900000"))
        on_bus(office.home, lambda bus, _: bus.append(waiting, Origin("you")))
        original.seen["client"] = office.post("/clients", name="editor")["id"]
        office.settle()
        on_bus(office.home, lambda bus, _: bus.jetstream.delete_msg("OFFICE", erased))
        on_bus(office.home, lambda _, vault: vault.put("password", "hunter2"))
        original.seen |= {"views": settled_views(office), "token": office.token}
        original.seen["streams"] = on_bus(office.home, lambda bus, _: bus.jetstream.streams_info())

        unfinished = Hold(Say("Too late."))
        team.follows(lambda turn: [unfinished] if turn.agent == "eng" else [])
        office.say("dm-eng", "A question that is still open")
        assert unfinished.reached.wait(PATIENCE)
        room, stop, messages, pages = office.new_channel(), threading.Event(), {}, []
        office.post("/pause", agent="ceo")

        def chat():
            for number in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
                messages[office.say(room, f"Load {number}")] = f"Load {number}"

        def write():
            for number in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
                office.write("team/load.md", f"## Entry {number}\n", "append_section")
                pages.append(number)

        office.write("team/load.md", "# Load\n")
        with ThreadPoolExecutor() as pool:
            load = [pool.submit(chat), pool.submit(write)]
            try:
                wait_for(lambda: len(messages) > 20 and len(pages) > 20, "load")
                original.messages, original.pages = dict(messages), list(pages)
                office.cli("backup", original.file)
            finally:
                stop.set()
            for each in load:
                each.result()
            with office.paused("wiki-writer"):
                queued = pool.submit(office.write, "team/large.md", LARGE)
                wait_for(
                    lambda: on_bus(office.home, lambda bus, _: bus.last_sequence("wiki.write.>")), "work"
                )
                office.cli("backup", folder / "queued.zip")
            queued.result()
        original.seen |= {"room": room, "all": messages}
        unfinished.released.set()
    return original


def test_a_backup_under_load_restores_the_same_office_and_only_owed_work_runs(
    original, outside_servers, tmp_path
):
    home, seen = tmp_path / "new home", original.seen
    assert stat.S_IMODE(original.file.stat().st_mode) == 0o600
    told = wuphf("restore", original.file, "--home", home).stdout
    assert "Restored" in told
    assert "may have run since: action-900000." in told

    # Once more, from a home that is not running.
    assert "Backed up" in wuphf("backup", tmp_path / "new folder", "--home", home).stdout
    (again,) = tmp_path.glob("new folder/wuphf-*.zip")
    home = tmp_path / "third"
    assert "Restored" in wuphf("restore", again, "--home", home).stdout

    with scripted_team(home, outside_servers, private_nats=True) as team:
        office = team.office
        assert (office.token, settled_views(office)) == (seen["token"], seen["views"])
        assert [(turn.agent, "still open" in turn.new) for turn in team.turns] == [("eng", True)]

        found = office.get("/messages", channel=seen["room"], since_id=0, limit=500)["messages"]
        restored = {each["id"]: each["content"] for each in found if each["content"].startswith("Load")}
        assert list(restored.items()) == list(seen["all"].items())[: len(restored)]
        assert len(restored) >= len(original.messages)
        entries = [
            line for line in (office.wiki / "team/load.md").read_text().splitlines() if "Entry" in line
        ]
        assert entries == [f"## Entry {number}" for number in range(len(entries))]
        assert len(entries) >= len(original.pages)
        assert int(office.git("rev-list", "--count", "HEAD", "--", "team/load.md")) == len(entries) + 1

        assert office.post("/messages", key="once", channel="dm-ceo", content="Once")["id"] == seen["key"]
        assert [client["id"] for client in office.get("/clients")["clients"]] == [seen["client"]]
        assert on_bus(home, lambda _, vault: vault.get("password")) == "hunter2"
        assert json.loads((home / "config.json").read_text())["max_steps"] == 17
        assert office.get("/status")["dead_letters"] == 0
        assert office.git("status", "--porcelain") == ""


def test_a_home_that_compose_has_set_up_keeps_its_own_key_and_gets_the_queued_work(original, tmp_path):
    home, file = Home.at(tmp_path / "office"), original.file.with_name("queued.zip")
    with servers.nats() as url:
        provide_office_secrets(home)
        server_password(home.servers / "nats")
        home.write_settings({"nats_url": url})
        settings = {path: path.read_bytes() for path in home.setting_file("run").parent.iterdir()}

        assert "Restored" in wuphf("restore", file, "--home", home.path).stdout

        async def queued_write(bus, _):
            item = await bus.jetstream.get_last_msg("WORK", "wiki.write.>")
            return item.seq, await bus.bodies.unpack(item.data)

        sequence, body = on_bus(home.path, queued_write)
        assert b"team/large.md" in body
        assert sequence > len(original.pages)
        assert on_bus(home.path, lambda _, vault: vault.get("password")) == "hunter2"
        assert home.owner_token() == original.seen["token"]
        assert {path: path.read_bytes() for path in home.setting_file("run").parent.iterdir()} == settings

        head = on_bus(home.path, lambda bus, _: bus.head("OFFICE"))
        refused = wuphf("restore", file, "--home", tmp_path / "second", WUPHF_NATS_URL=url)
        assert "already holds an office" in refused.stderr
        assert not (tmp_path / "second").exists()
        assert on_bus(home.path, lambda bus, _: bus.head("OFFICE")) == head


async def test_an_approval_in_a_backup_is_void_and_what_waits_is_named():
    waiting, approved = (proposals.propose(action(id=f"action-{number}")) for number in (1, 2))
    approved, events = proposals.approve(approved.action, 1, "you", NOON), io.BytesIO()
    with servers.nats() as url:
        async with connect(url, "test") as bus:
            for event in (waiting, approved):
                sequence = await bus.append(event, Origin("you"))
                write_message(events, Stored(sequence=sequence, subject=event.subject, size=0), b"")
            events.seek(0)

            assert await void_approvals(bus, events) == ["action-1"]
            restored = (await bus.last(approved.subject, type(approved))).payload.action

    assert (restored.status, proposals.begin(restored, 1, "claim", NOON)) == ("unknown", None)


def test_every_stream_of_an_office_is_kept_or_left_out_on_purpose(original):
    # Some of those that are left out are made only when they are first used.
    assert {stream.config.name for stream in original.seen["streams"]} - set(LEFT_OUT) == set(KEPT)


def rewritten(source, target, changes):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | changes).items():
            if content is not None:
                new.writestr(name, content)


def with_manifest(source, target, files=None, **fields):
    """Its checksums agree with `files`."""
    with zipfile.ZipFile(source) as archive:
        manifest = json.loads(archive.read("manifest.json")) | fields
    manifest["sha256"] |= {name: hashlib.sha256(data).hexdigest() for name, data in (files or {}).items()}
    rewritten(source, target, {"manifest.json": json.dumps(manifest), **(files or {})})


def flipped(source, target):
    data = bytearray(source.read_bytes())
    data[len(data) // 2] ^= 0xFF
    target.write_bytes(data)


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda good, bad: bad.write_bytes(good.read_bytes()[:-2000]), "cut short"),
        (flipped, "is damaged"),
        (lambda _, bad: bad.write_text("Dear diary"), "not a backup"),
        (lambda good, bad: rewritten(good, bad, {"manifest.json": None}), "not a backup"),
        (lambda good, bad: rewritten(good, bad, {"streams/OFFICE": b""}), "does not match its checksum"),
        (lambda good, bad: rewritten(good, bad, {"wiki.pack": None}), "wiki.pack is missing"),
        (lambda good, bad: with_manifest(good, bad, version=2), "format version 2"),
        (lambda good, bad: with_manifest(good, bad, {"home/../out": b"x"}), "outside the home"),
        (lambda good, bad: with_manifest(good, bad, {"wiki.pack": b"x"}), "wiki cannot be restored"),
    ],
)
def test_a_damaged_or_foreign_archive_changes_nothing(original, tmp_path, spoil, told):
    spoil(original.file, tmp_path / "bad.zip")

    refused = wuphf("restore", tmp_path / "bad.zip", "--home", tmp_path / "home")

    assert refused.returncode == 1
    assert told in refused.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["bad.zip"]


def test_neither_a_used_home_nor_an_older_backup_is_overwritten(original):
    before = sorted(original.home.rglob("*")), original.file.read_bytes()

    assert "is not empty" in wuphf("restore", original.file, "--home", original.home).stderr
    assert "exists" in wuphf("backup", original.file, "--home", original.home).stderr
    assert "inside the wiki" in wuphf("backup", original.home / "wiki", "--home", original.home).stderr
    assert "is whole" in wuphf("restore", "--check", original.file).stdout

    assert (sorted(original.home.rglob("*")), original.file.read_bytes()) == before
