"""Recall on labelled sets with every signal, and with each left out in turn: recall.py SET.json ..."""

import sys
from pathlib import Path
from typing import get_args

from wuphf_cli.evaluating import measure, office_for, read_set
from wuphf_cli.home import Home
from wuphf_domain.wiki.search import Signal


def column(file):
    labelled = read_set(file)
    with office_for(labelled, Home.at(None)) as (client, ids):
        whole, _ = measure(client, labelled, ids)
        less = {signal: measure(client, labelled, ids, [signal])[0].recall for signal in get_args(Signal)}
    return {"all": f"{whole.recall:.3f}", "BM25": f"{whole.bm25_recall:.3f}"} | {
        signal: f"{whole.recall - recall:+.3f}" for signal, recall in less.items()
    }


if __name__ == "__main__":
    columns = {file.stem: column(file) for file in map(Path, sys.argv[1:])}
    print("| |", " | ".join(columns), "|")
    for row in ("all", "BM25", *get_args(Signal)):
        print(f"| {row} |", " | ".join(each[row] for each in columns.values()), "|")
