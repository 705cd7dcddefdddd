"""Git as a person uses it by hand."""

import os
import subprocess

PERSON = {
    "GIT_AUTHOR_NAME": "A Person",
    "GIT_AUTHOR_EMAIL": "person@example.com",
    "GIT_COMMITTER_NAME": "A Person",
    "GIT_COMMITTER_EMAIL": "person@example.com",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "PATH": os.environ["PATH"],
}


def git(folder, *arguments):
    return subprocess.check_output(["git", *arguments], cwd=folder, env=PERSON, text=True).strip()


def put_files(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def commit_by_hand(folder, files):
    put_files(folder, files)
    if not (folder / ".git").exists():
        git(folder, "init", "--quiet", "--initial-branch=main")
    git(folder, "add", "--all")
    # On a slow machine, a running office may have committed the files by now.
    git(folder, "commit", "--quiet", "--allow-empty", "--message=By hand")
