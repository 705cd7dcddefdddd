"""Writes to a large wiki, alone and from many clients, and how soon search finds them."""

import time

from tests.benchmarks.crowd import CLIENTS, post_all
from tests.benchmarks.harness import private_office, seconds_for, spread
from tests.benchmarks.processes import processor_use, shares

PAGES, WRITES, SINGLE_WRITES = 10_000, 2_000, 50


def page(name, number):
    return (
        f"team/shelf-{number % 20}/{name}{number}.md",
        f"# {name}{number}\n\nCrate {number} is on its shelf.\n",
    )


def until_found(office, word):
    while not office.search(word):
        time.sleep(0.01)


def main():
    with private_office(wiki=dict(page("old", number) for number in range(PAGES))) as office:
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
