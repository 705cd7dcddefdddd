"""How much of the labelled evidence search puts in its first ten lines. docs/benchmarks.md has the format."""

import json
import statistics
import sys
import time
from pathlib import Path

from tests.benchmarks.harness import private_office, spread

LINES = 10


def first_lines(hits, document_at):
    """A hit that spans lines uses a place for each."""
    lines = (f"{document_at[h['path']]}#{n}" for h in hits for n in range(h["line"], h["end_line"] + 1))
    return set(list(dict.fromkeys(lines))[:LINES])


def main(labelled):
    with private_office() as office:
        document_at = {}
        for each in labelled["documents"]:
            stored = office.post(
                "/artifacts", source=each["scope"], text=each["text"], occurred_at=each["occurred_at"]
            )
            document_at[stored["path"]] = each["id"]
        office.settle()
        shares, seconds = [], []
        for question in labelled["queries"]:
            started = time.perf_counter()
            hits = office.search(question["text"], k=LINES, under=f"wiki/artifacts/{question['scope']}/")
            seconds.append(time.perf_counter() - started)
            evidence = set(question["gold"])
            shares.append(len(evidence & first_lines(hits, document_at)) / len(evidence))
    print(f"Recall at {LINES} lines: {statistics.mean(shares):.3f} over {len(shares)} questions")
    print(f"A search: {spread(seconds)}")


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_bytes()))
