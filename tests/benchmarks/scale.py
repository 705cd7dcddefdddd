"""Everyday requests and a start, in an office and in one with ten times its messages, facts and commits."""

import asyncio
import json
import statistics
import tempfile
from pathlib import Path

from tests.benchmarks.harness import seconds_for
from tests.benchmarks.operation import come_to_rest, seconds_to_start
from tests.support.named_agents import on_bus
from tests.support.office import running_office
from wuphf_bus.envelope import Origin
from wuphf_domain.office.messages import notice
from wuphf_git.adoption import adopt
from wuphf_git.commits import Author, Commit, File, stage

MESSAGES, PEOPLE, FACTS_EACH, PAGES, EDITS_EACH, TIMES = 5_000, 100, 20, 500, 6, 41
AUTHOR = Author("A Person", "person@example.com")


def page(number):
    return f"team/shelf-{number % 20}/crate{number}.md"


def make_wiki(folder, scale):
    def fact(person, number):
        row = {"id": f"{person:08x}{number:08x}", "text": f"Person{person} packed crate{person + number}."}
        return json.dumps(row | {"stated_by": "person", "created_at": "2026-01-05T09:00:00Z"}) + "\n"

    changes = [
        (page(n), f"# crate{n}\n\nCrate {n} was moved {edit} times. See [[crate{n // 2}]].\n")
        for edit in range(EDITS_EACH)
        for n in range(PAGES * scale)
    ]
    changes += [
        (f"wiki/facts/person/person{n}.jsonl", "".join(fact(n, k) for k in range(FACTS_EACH)))
        for n in range(PEOPLE * scale)
    ]
    commits = [
        Commit(AUTHOR, "Edit", {path: File(text.encode())}, {"Write-Id": f"{number:032x}"})
        for number, (path, text) in enumerate(changes)
    ]
    repository = adopt(folder)
    repository.run("reset", "--hard", stage(repository, None, commits)[-1])
    return len(commits)


def post_messages(office, count):
    async def post(bus):
        for first in range(0, count, 200):
            posts = (notice("general", None, f"Order {n} has left.") for n in range(first, first + 200))
            await asyncio.gather(*(bus.append(each, Origin("system")) for each in posts))

    on_bus(office, post)


def requests(office):
    def person(n):
        return {"entity_kind": "people", "entity_slug": f"person{n}"}

    return {
        "Read a channel": lambda _: office.get("/messages", channel="general"),
        "Search": lambda n: office.search(f"who packed crate{n}"),
        "Read a file": lambda n: office.api.get("/wiki/read", params={"path": page(n)}).raise_for_status(),
        "Open a page, with its history": lambda n: office.get("/wiki/article", path=page(n)),
        "Read an entity's facts": lambda n: office.get("/entity/facts", kind="people", slug=f"person{n}"),
        "Ask for the status": lambda _: office.get("/status"),
        "Post a message": lambda n: office.say("general", f"Crate {n} is checked."),
        "Write a page": lambda n: office.write(page(n), f"# crate{n}\n\nSold.\n", "replace"),
        "Record a fact": lambda n: office.post("/entity/fact", **person(n), fact="Prefers mail."),
    }


def measure(scale):
    with tempfile.TemporaryDirectory() as folder:
        home, times = Path(folder, "home"), {}
        commits = make_wiki(home / "wiki", scale)
        print(
            f"{MESSAGES * scale} messages, {PEOPLE * FACTS_EACH * scale} facts, {commits} commits", flush=True
        )
        with running_office(
            home, None, environment={"WUPHF_EMBEDDING_MODEL": "none"}, private_nats=True
        ) as office:
            post_messages(office, MESSAGES * scale)
            for name, request in requests(office).items():
                come_to_rest(office)
                times[name] = statistics.median(seconds_for(request, n) for n in range(TIMES))
            times["Start"] = seconds_to_start(office)
        return times


def main():
    small, large = measure(1), measure(10)
    for name, seconds in small.items():
        print(
            f"{name}: {seconds * 1000:.1f} ms, {large[name] * 1000:.1f} ms; {large[name] / seconds:.1f} times"
        )


if __name__ == "__main__":
    main()
