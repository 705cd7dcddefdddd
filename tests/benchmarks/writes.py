"""Writes to a large wiki, alone and from many clients, and how soon search finds them."""

import tempfile
import time
from pathlib import Path

from tests.benchmarks.crowd import CLIENTS, post_all
from tests.benchmarks.harness import private_office, seconds_for, spread
from tests.benchmarks.processes import processor_use, shares
from tests.support.repositories import commit_by_hand, git, put_files

PAGES, WRITES, SINGLE_WRITES, PLAIN_COMMITS = 10_000, 2_000, 50, 200


def page(name, number):
    return (
        f"team/shelf-{number % 20}/{name}{number}.md",
        f"# {name}{number}\n\nCrate {number} is on its shelf.\n",
    )


def until_found(office, word):
    while not office.search(word):
        time.sleep(0.01)


def plain_commits_a_second(wiki):
    def commit_each(folder):
        for path, text in (page("plain", number) for number in range(PLAIN_COMMITS)):
            git(put_files(folder, {path: text}), "add", path)
            git(folder, "-c", "core.fsync=committed", "commit", "--quiet", "-m", path)

    with tempfile.TemporaryDirectory() as name:
        git(name, "init", "--quiet")
        git(name, "config", "gc.auto", "0")
        commit_by_hand(Path(name), wiki)
        return PLAIN_COMMITS / seconds_for(commit_each, Path(name))


def main():
    wiki = dict(page("old", number) for number in range(PAGES))
    print(f"A loop of git add and git commit: {plain_commits_a_second(wiki):.0f} a second")
    with private_office(wiki=wiki) as office:
        acknowledged, found = [], []
        for number in range(SINGLE_WRITES):
            acknowledged.append(seconds_for(office.write, *page("single", number)))
            found.append(seconds_for(until_found, office, f"single{number}"))
        print(f"One write: {spread(acknowledged)}")
        print(f"From then until search finds it: {spread(found)}")

        office.settle()
        pages = [dict(zip(("path", "content"), page("many", n), strict=True)) for n in range(WRITES)]
        with processor_use(office) as used:
            rate = post_all(office, "/wiki/write", pages)
        print(f"{CLIENTS} clients: {rate:.0f} writes a second ({shares(used)})")
        office.settle()
        print(office.cli("rebuild").stdout)


if __name__ == "__main__":
    main()
