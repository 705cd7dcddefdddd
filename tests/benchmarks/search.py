"""How long a search takes as the wiki grows: search.py PASSAGES SET.json ...

The wiki's pages are made of the sets' sentences, drawn at random, and the questions are the sets' own. So a
question's words are as common as in real text, and every page has links.
"""

import json
import random
import re
import sys
import time
from pathlib import Path

from tests.benchmarks.harness import private_office, seconds_for, spread
from tests.support.repositories import commit_by_hand
from tests.support.waiting import wait_for

PASSAGES_A_PAGE, PAGES_A_FOLDER, QUESTIONS = 20, 25, 400


def path_of(page):
    return f"team/area-{page // PAGES_A_FOLDER}/page-{page}.md"


def wiki_of(sentences, passages, chance):
    pages = passages // PASSAGES_A_PAGE

    def passage():
        link = f" See [[page-{chance.randrange(pages)}]]." if chance.random() < 0.3 else ""
        return f"- {' '.join(chance.sample(sentences, 2))}{link}\n"

    return {
        path_of(page): f"# Page {page}\n\n" + "".join(passage() for _ in range(PASSAGES_A_PAGE - 1))
        for page in range(pages)
    }


def main(passages, sets):
    chance = random.Random(1)
    texts = (document["text"] for each in sets for document in each["documents"])
    sentences = [s for text in texts for s in re.split(r"(?<=[.!?])\s+|\n", text) if 20 < len(s) < 200]
    questions = chance.sample([query["text"] for each in sets for query in each["queries"]], 2 * QUESTIONS)
    with private_office() as office:
        started = time.monotonic()
        commit_by_hand(office.wiki, wiki_of(sentences, passages, chance))
        for part, what in (("opensearch.wiki", "keywords"), ("vectors", "vectors")):
            wait_for(lambda: office.get("/status")["lag"].get("commits_by_hand") == 0, "commit")
            while office.get("/status")["lag"].get(part) != 0:
                time.sleep(1)
            print(
                f"{passages:,} passages have their {what} after {time.monotonic() - started:.0f} s",
                flush=True,
            )
        office.settle()
        print(f"The first searches: {spread([seconds_for(office.search, q) for q in questions[:QUESTIONS]])}")
        for name, narrowing in {
            "Everything": {},
            "One folder of 500 passages": {"under": "team/area-1/"},
            "One hit a page": {"type": "page", "group": "page"},
        }.items():
            seconds = [seconds_for(office.search, q, **narrowing) for q in questions[QUESTIONS:]]
            print(f"{name}: {spread(seconds)}")


if __name__ == "__main__":
    main(int(sys.argv[1]), [json.loads(Path(name).read_bytes()) for name in sys.argv[2:]])
