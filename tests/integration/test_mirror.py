"""The wiki's mirror, and recovery from it."""

import base64
import os
import shutil
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.office import WUPHF, running_office
from tests.support.repositories import commit_by_hand, git, put_files
from tests.support.waiting import PATIENCE, wait_for
from wuphf_config.mirror_file import MirrorFile
from wuphf_domain.errors import Conflict, Invalid, Unavailable
from wuphf_domain.wiki.mirrors import Mirror
from wuphf_git.adoption import adopt
from wuphf_git.recovery import recover
from wuphf_wiki_writer.mirroring import Pusher

PASSWORD = "s3cret%2Fword"


class GitHost(BaseHTTPRequestHandler):
    """`git http-backend`, behind a password."""

    def serve(self):
        host, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        host.is_open.wait(PATIENCE)
        if self.headers.get("Authorization") != f"Basic {base64.b64encode(host.login).decode()}":
            self.send_response(401)
            self.send_header("WWW-Authenticate", "Basic")
            self.end_headers()
            return
        path, _, query = self.path.partition("?")
        request = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(host.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "me",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        answer = subprocess.run(["git", "http-backend"], input=body, env=request, capture_output=True).stdout
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + answer)

    do_GET = do_POST = serve

    def log_message(self, *_):
        pass


@contextmanager
def git_host(root):
    with ThreadingHTTPServer(("127.0.0.1", 0), GitHost) as host:
        host.root, host.login, host.is_open = root, b"me:s3cret/word", threading.Event()
        host.is_open.set()
        threading.Thread(target=host.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield host
        finally:
            host.is_open.set()
            host.shutdown()


@pytest.fixture
def remote(tmp_path):
    git(tmp_path, "init", "--quiet", "--bare", "remote.git")
    return tmp_path / "remote.git"


def test_an_office_mirrors_its_wiki_and_comes_back_from_the_mirror(outside_servers, tmp_path, remote):
    home = tmp_path / "home"
    with outside_servers.for_one_office() as stores, git_host(tmp_path) as host:
        with running_office(home, None, environment=stores, private_nats=True) as office:
            url = f"http://me:{PASSWORD}@127.0.0.1:{host.server_port}/remote.git"
            assert "is not set" in office.cli("mirror", "set", url.replace("me:", "you:"), check=False).stderr
            told = office.cli("mirror", "set", url).stdout
            mistyped = [WUPHF, "mirror", "set", remote, "--home", tmp_path / "hoem"]
            assert "no home" in subprocess.run(mistyped, capture_output=True, text=True).stderr
            office.write("team/ship.md", "# Ship\n\nThe walrus is mirrored.\n")
            office.write("team/gone.md", "# Gone\n\nThe narwhal is mirrored.\n")
            wait_for(lambda: not office.get("/mirror")["behind"], "push")
            assert git(remote, "rev-parse", "main") == office.git("rev-parse", "HEAD")

            host.is_open.clear()
            office.write("team/ship.md", "# Ship\n\nThe pelican came later.\n", "replace")
            office.write("team/new.md", "# New\n\nThe albatross came later.\n")
            office.write("team/lost.md", "# Lost\n\nThe dodo came later.\n")
            assert office.get("/mirror")["behind"] >= 3
            host.login = b"me:changed"
            host.is_open.set()
            wait_for(lambda: office.get("/mirror")["problem"], "failure")
            failing = office.cli("mirror", "status", check=False)
            assert (failing.returncode, "Authentication failed" in failing.stdout) == (1, True)
            assert "is failing" in office.cli("status").stdout
            assert "wuphf_mirror_failing 1.0" in office.api.get("/metrics").text
            assert "Stop the office" in office.cli("mirror", "recover", check=False).stderr
            office.settle()
            told += failing.stdout + office.output + str(office.events())
        assert "s3cret" not in told + "".join(log.read_text() for log in (home / "logs").iterdir())

        host.login = b"me:s3cret/word"
        for pack in (home / "wiki/.git/objects/pack").glob("*.pack"):
            pack.unlink()
        (home / "wiki/team/lost.md").unlink()
        (home / "wiki/team/gone.md").write_bytes(b"")
        assert "Kept 2 newer" in office.cli("mirror", "recover").stdout
        assert len(list(home.glob("wiki.damaged-*/team/new.md"))) == 1

        with running_office(home, None, environment=stores, private_nats=True) as office:
            texts = " ".join(hit["text"] for hit in office.search("came later mirrored", type="page", k=20))
            animals = ("walrus", "narwhal", "pelican", "albatross", "dodo")
            assert [each for each in animals if each in texts] == ["narwhal", "pelican", "albatross"]
            commit = office.write("team/after.md", "# After\n")["commit_sha"]
            wait_for(lambda: commit in str(office.events()), "announcement")
            wait_for(lambda: not office.get("/mirror")["behind"], "push")
            assert git(remote, "rev-parse", "main") == office.git("rev-parse", "HEAD")
            assert "s3cret" not in (home / "wiki/.git/config").read_text()


@pytest.fixture
def wiki(tmp_path):
    commit_by_hand(tmp_path / "wiki", {"a.md": "one"})
    commit_by_hand(tmp_path / "wiki", {"a.md": "two", "b.md": "bee"})
    return tmp_path / "wiki"


@pytest.fixture
def push(tmp_path, wiki, remote):
    """Two rounds, since it takes a failure for the pusher to look at what the mirror holds."""
    (setting := MirrorFile(tmp_path)).write(Mirror.at(str(remote)))
    pusher = Pusher(adopt(wiki), setting)

    async def push():
        await pusher.catch_up()
        await pusher.catch_up()
        return pusher.state()

    return push


def rewrite(wiki, message, *, as_purge):
    git(wiki, "commit", "--quiet", "--amend", f"--message={message}")
    if as_purge:
        (wiki / ".git/wuphf/purged").write_text(git(wiki, "rev-parse", "HEAD") + "\n")


async def test_only_a_purge_replaces_the_mirrors_history_and_only_once(wiki, remote, push):
    await push()
    first = git(remote, "rev-parse", "main")

    rewrite(wiki, "By a person", as_purge=False)
    assert "commits that the wiki lacks" in (await push()).problem
    assert git(remote, "rev-parse", "main") == first

    rewrite(wiki, "Purged", as_purge=True)
    commit_by_hand(wiki, {"c.md": "after the purge"})
    state = await push()
    assert (state.problem, state.behind) == (None, 0)
    assert git(remote, "rev-parse", "main") == (second := git(wiki, "rev-parse", "HEAD"))

    rewrite(wiki, "By a person again", as_purge=False)
    assert (await push()).problem
    assert git(remote, "rev-parse", "main") == second


async def test_a_purge_does_not_overwrite_what_someone_else_has_pushed(tmp_path, wiki, remote, push):
    await push()
    git(tmp_path, "clone", "--quiet", "--branch=main", str(remote), "theirs")
    commit_by_hand(tmp_path / "theirs", {"theirs.md": "precious"})
    git(tmp_path / "theirs", "push", "--quiet")

    rewrite(wiki, "Purged", as_purge=True)

    assert "a pull would bring back what was erased" in (await push()).problem
    assert git(remote, "show", "main:theirs.md") == "precious"


async def test_recovery_prefers_the_mirror_to_an_older_file_and_keeps_an_old_one_that_it_never_held(
    wiki, remote, push
):
    await push()
    shutil.rmtree(wiki / ".git")
    put_files(wiki, {"a.md": "one", "moved.md": "bee"})
    for name in ("a.md", "moved.md"):
        os.utime(wiki / name, (1, 1))

    done = await recover(wiki, Mirror.at(str(remote)))

    assert (done.kept, (wiki / "a.md").read_text()) == (["moved.md"], "two")
    assert (done.set_aside / "a.md").read_text() == "one"


async def test_git_sees_the_change_in_a_kept_file_of_the_same_size(wiki, remote, push):
    await push()
    shutil.rmtree(wiki / ".git")
    put_files(wiki, {"a.md": "six"})
    os.utime(wiki / "a.md", (1, 1))

    await recover(wiki, Mirror.at(str(remote)))

    assert git(wiki, "diff", "--name-only") == "a.md"
    assert (wiki / "a.md").stat().st_mtime >= (wiki / "b.md").stat().st_mtime


async def test_recovery_leaves_a_wiki_alone_if_it_is_sound_or_the_mirror_is_of_no_use(
    tmp_path, wiki, remote, push
):
    with pytest.raises(Invalid, match="no branch"):
        await recover(wiki, Mirror.at(str(remote)))
    with pytest.raises(Unavailable, match="does not appear to be a git repository"):
        await recover(wiki, Mirror.at(str(tmp_path / "missing")))
    await push()
    with pytest.raises(Conflict, match="no damage"):
        await recover(wiki, Mirror.at(str(remote)))

    assert [path.name for path in tmp_path.glob("*wiki*")] == ["wiki"]


async def test_recovery_brings_back_nothing_that_was_purged_on_either_side(tmp_path, wiki, remote, push):
    await push()
    backup = shutil.copytree(wiki, tmp_path / "restored")
    for file in backup.glob("*.md"):
        os.utime(file, (1, 1))
    git(wiki, "checkout", "--quiet", "--orphan", "purged")
    commit_by_hand(wiki, {"a.md": "PURGED"})
    git(wiki, "branch", "--move", "--force", "main")
    (wiki / ".git/wuphf/purged").write_text(git(wiki, "rev-parse", "HEAD"))

    with pytest.raises(Conflict, match="missed a purge"):
        await recover(wiki, Mirror.at(str(remote)))
    await push()
    done = await recover(backup, Mirror.at(str(remote)))

    assert (done.kept, (backup / "a.md").read_text()) == ([], "PURGED")
