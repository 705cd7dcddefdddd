"""Notes through a real model on an OpenAI-compatible server. A reader judges what it prints."""

import json
import os
import sys
import time
from collections import Counter

from tests.benchmarks.harness import private_office


def main(folder):
    settings = {name: value for name, value in os.environ.items() if name.startswith("WUPHF_OLLAMA_")}
    one_at_a_time = {"WUPHF_MAX_CONCURRENT_JOBS": "1"}
    with private_office("--provider", "ollama", environment=settings | one_at_a_time) as office:
        started = time.monotonic()
        office.cli("ingest", folder)
        while not office.get("/status")["idle"]:
            time.sleep(1)
        print(f"Read in {time.monotonic() - started:.0f} s")
        for brief in office.get("/entity/briefs")["briefs"]:
            known = office.get("/entity/facts", kind=brief["kind"], slug=brief["slug"], history=True)
            for fact in known["facts"]:
                shown = (
                    fact["status"],
                    fact["valid_from"][:10],
                    fact["triplet"],
                    fact["negated"],
                    fact["text"],
                )
                print(brief["kind"], *shown)
        marks = [
            json.loads(row)
            for path in office.wiki.glob("wiki/artifacts/*/*.extraction.jsonl")
            for row in path.read_text().splitlines()
        ]
        print(f"Kept: {sum(mark['kept'] for mark in marks)}")
        print(f"Refused: {dict(sum((Counter(mark['refused']) for mark in marks), Counter()))}")
        print(office.cli("dlq", "list").stdout)


if __name__ == "__main__":
    main(sys.argv[1])
