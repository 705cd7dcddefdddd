"""Writes to a large wiki, alone and from many clients, and how soon search finds them."""

import http.client
import json
import time
from concurrent.futures import ThreadPoolExecutor

from tests.benchmarks.harness import private_office, seconds_for, spread

PAGES, CLIENTS, WRITES_EACH, SINGLE_WRITES = 10_000, 64, 32, 50


def page(name, number):
    return (
        f"team/shelf-{number % 20}/{name}{number}.md",
        f"# {name}{number}\n\nCrate {number} is on its shelf.\n",
    )


def write_in_turn(office, client):
    # The plainest client there is, since it shares the processors with what it measures.
    connection = http.client.HTTPConnection("127.0.0.1", office.api.base_url.port)
    headers = {"Authorization": f"Bearer {office.token}", "Content-Type": "application/json"}
    for number in range(client * WRITES_EACH, (client + 1) * WRITES_EACH):
        path, content = page("many", number)
        connection.request("POST", "/api/wiki/write", json.dumps({"path": path, "content": content}), headers)
        response = connection.getresponse()
        body = response.read()
        assert response.status == 200, body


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

        with ThreadPoolExecutor(CLIENTS) as pool:
            taken = seconds_for(lambda: list(pool.map(write_in_turn, [office] * CLIENTS, range(CLIENTS))))
        print(f"{CLIENTS} clients: {CLIENTS * WRITES_EACH / taken:.0f} writes a second")
        office.settle()
        print(f"Rebuild: {seconds_for(office.cli, 'rebuild'):.1f} s")


if __name__ == "__main__":
    main()
