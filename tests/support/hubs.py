"""GitHub as bare repositories in a folder, with a `gh` that keeps its pull requests in a file."""

import json
import os
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from tests.support.repositories import commit_by_hand, git

LOGIN = "contributor"

_GH = """\
import json, pathlib, subprocess, sys

root, words = pathlib.Path(__file__).parent.parent, sys.argv[1:]
options = dict(word[2:].split("=", 1) for word in words if word.startswith("--"))
route = [word for word in words if not word.startswith("--")][-1]
pulls = json.loads((root / "pulls.json").read_text())
if not (login := (root / "login").read_text()):
    print("To get started with GitHub CLI, please run:  gh auth login", file=sys.stderr)
    sys.exit(4)
if words[:2] == ["pr", "create"]:
    url = f"https://hub.example/{options['repo']}/pull/{len(pulls) + 1}"
    (root / "pulls.json").write_text(json.dumps([*pulls, options | {"url": url, "body": sys.stdin.read()}]))
    print(url)
elif route == "user":
    print(login)
elif route.endswith("/forks"):
    _, owner, name, _ = route.split("/")
    if not (fork := root / login / f"{name}.git").exists():
        subprocess.run(["git", "clone", "--quiet", "--bare", root / owner / fork.name, fork])
    print(f"{login}/{name}")
elif "/pulls?head=" in route:
    print(*[pull["url"] for pull in pulls if route.endswith(pull["head"])])
else:
    print(str(route.split("/")[1] == login).lower())
"""


class GitHub:
    def __init__(self, root):
        self.root = root
        (gh := root / "bin" / "gh").parent.mkdir(parents=True)
        gh.write_text(f"#!{sys.executable}\n{_GH}")
        gh.chmod(0o755)
        (root / "pulls.json").write_text("[]")
        self.log_in(LOGIN)

    @property
    def pulls(self):
        return json.loads((self.root / "pulls.json").read_text())

    def log_in(self, login):
        (self.root / "login").write_text(login)

    def bare(self, repository):
        return self.root / f"{repository}.git"

    def commit(self, repository, files, branch="main"):
        """Its id."""
        if not (bare := self.bare(repository)).exists():
            git(self.root, "init", "--quiet", "--bare", "--initial-branch=main", bare)
        with tempfile.TemporaryDirectory() as folder:
            git(folder, "clone", "--quiet", bare, ".")
            commit_by_hand(Path(folder), files)
            git(folder, "push", "--quiet", "origin", f"HEAD:{branch}")
        return git(bare, "rev-parse", branch)

    def merge(self, pull):
        owner, branch = pull["head"].split(":")
        source = self.bare(f"{owner}/{pull['repo'].partition('/')[2]}")
        git(self.bare(pull["repo"]), "fetch", "--quiet", source, f"{branch}:{pull['base']}")
        return git(source, "rev-parse", branch)

    @contextmanager
    def used_by(self, office):
        path = os.pathsep.join([str(self.root / "bin"), office.environment["PATH"]])
        with patch.dict(office.environment, WUPHF_GITHUB_URL=self.root.as_uri(), PATH=path):
            yield self
