"""How soon search follows a change that is made by hand in a large wiki, and what watching costs at rest."""

import shutil
import time

import psutil

from tests.benchmarks.harness import private_office, seconds_for
from tests.benchmarks.writes import PAGES, page
from tests.support.repositories import commit_by_hand, put_files

ROUNDS, REST_SECONDS = 8, 60


def until_found_in(office, word, paths):
    while [hit["path"] for hit in office.search(word)] != paths:
        time.sleep(0.02)


def changes(wiki, number):
    """Makes one change after another, and says where a word is to be found after each."""
    old, word, folder = page("old", number)[0], f"word{number}", wiki / f"team/new{number}"
    put_files(wiki, {f"{old}.tmp": f"edited{number}"})
    (wiki / f"{old}.tmp").replace(wiki / old)
    yield "An atomic save", f"edited{number}", [old]
    put_files(folder, {"page.md": word} | {f"{n}.md": f"Filler {n}" for n in range(49)})
    yield "A new folder of 50 pages", word, [f"team/new{number}/page.md"]
    (folder / "page.md").rename(folder / "renamed.md")
    yield "A rename", word, [f"team/new{number}/renamed.md"]
    shutil.rmtree(folder)
    yield "A deleted folder", word, []
    commit_by_hand(wiki, {old: f"committed{number}"})
    yield "A commit", f"committed{number}", [old]


def main():
    with private_office(wiki=dict(page("old", number) for number in range(PAGES))) as office:
        taken = {}
        for number in range(ROUNDS):
            for name, word, paths in changes(office.wiki, number):
                taken.setdefault(name, []).append(seconds_for(until_found_in, office, word, paths))
                office.settle()
        for name, seconds in taken.items():
            print(f"{name}: median {sorted(seconds)[ROUNDS // 2]:.2f} s, longest {max(seconds):.2f} s")

        writer = psutil.Process(office.pid("wiki-writer"))
        before = sum(writer.cpu_times()[:4])
        time.sleep(REST_SECONDS)
        share = (sum(writer.cpu_times()[:4]) - before) / REST_SECONDS
        print(f"The wiki-writer and its git commands at rest: {share:.1%} of one core")


if __name__ == "__main__":
    main()
