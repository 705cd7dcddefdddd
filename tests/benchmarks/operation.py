"""The office as its operator meets it: start, rest, messages and a rebuild. Name some to run only those."""

import statistics
import subprocess
import sys
import time
from contextlib import suppress

import httpx2

from tests.benchmarks.crowd import CLIENTS, post_all
from tests.benchmarks.harness import private_office, seconds_for
from tests.benchmarks.processes import megabytes, processor_use, shares
from wuphf_cli.servers import nats

MESSAGES, ARTIFACTS, FACTS_EACH, STARTS, REST_SECONDS = 10_000, 500, 3, 3, 60


def come_to_rest(office):
    while not office.get("/status")["idle"]:
        time.sleep(0.5)


def rest(office):
    time.sleep(REST_SECONDS)
    with processor_use(office) as used:
        time.sleep(REST_SECONDS)
    memory = megabytes(office)
    print(f"At rest: {used.total():.1f}% of a core ({shares(used, 2)})")
    print(f"At rest: {memory.total():.0f} MB ({shares(memory)})")


def messages(office):
    bodies = [{"channel": "general", "content": f"Crate {n} is checked."} for n in range(MESSAGES)]
    with processor_use(office) as used:
        rate = post_all(office, "/messages", bodies)
    print(f"Messages from {CLIENTS} clients: {rate:.0f} a second ({shares(used)})")
    seconds = MESSAGES / rate + seconds_for(come_to_rest, office)
    print(f"Until all are acted on and searchable: {MESSAGES / seconds:.0f} a second")


def rebuild(office):
    def notes(n):
        return [f"Depot {n % 50} shipped order {n * 7919 + k} in week {n}." for k in range(FACTS_EACH)]

    post_all(
        office, "/artifacts", [{"source": "notes", "text": "\n".join(notes(n))} for n in range(ARTIFACTS)]
    )
    facts = [
        {"entity_kind": "companies", "entity_slug": f"depot-{n % 50}", "fact": note}
        for n in range(ARTIFACTS)
        for note in notes(n)
    ]
    post_all(office, "/entity/fact", facts)
    come_to_rest(office)
    with processor_use(office) as used:
        reports = [office.cli("rebuild").stdout.strip() for _ in range(3)]
    print(f"With {ARTIFACTS} artifacts and {len(facts)} facts:", *reports, f"({shares(used)})")


def seconds_to_start(office):
    """Stops the office, and leaves it stopped."""
    office.process.terminate()
    office.process.wait()

    def is_accepted():
        with suppress(httpx2.TransportError):
            return office.api.post("/messages", json={"channel": "general", "content": "Open?"}).is_success

    def once():
        started = time.perf_counter()
        with subprocess.Popen(
            office.process.args, env=office.environment, stdout=subprocess.DEVNULL
        ) as process:
            while not is_accepted():
                time.sleep(0.05)
            seconds = time.perf_counter() - started
            office.process = process
            office.settle()
            process.terminate()
        return seconds

    return statistics.median(once() for _ in range(STARTS))


def start(office):
    print(f"From `wuphf up` to the first message accepted: {seconds_to_start(office):.1f} s")


def main(names):
    version = nats.version_of(nats.fetch())
    syncs = "every event" if version >= nats.FIRST_WITH_SYNC_INTERVAL else "every two minutes"
    print(f"NATS {'.'.join(map(str, version))}, which syncs {syncs}")
    with private_office() as office:
        for measure in (rest, rebuild, messages, start):
            if not names or measure.__name__ in names:
                measure(office)


if __name__ == "__main__":
    main(sys.argv[1:])
