"""The scanner on a large wiki: what its first scan asks, and how long one takes when nothing has changed."""

import time

from tests.benchmarks.harness import private_office, seconds_for
from tests.benchmarks.writes import PAGES, page
from tests.support.scripted_model import scripted_model

HOW_TO_EVERY, SCANS = 20, 10


def wiki():
    for number in range(PAGES):
        path, text = page("old", number)
        steps = f"\n1. Open order {number}.\n2. Check it.\n3. Close it.\n"
        yield path, text + (steps if number % HOW_TO_EVERY == 0 else "")


def main():
    with scripted_model() as model:
        settings = {
            "WUPHF_OLLAMA_BASE_URL": f"{model.url}/v1",
            "WUPHF_OLLAMA_MODEL": "scripted",
            "WUPHF_EMBEDDING_MODEL": "none",
            "WUPHF_SKILL_SCAN_CALLS": "0",
        }
        with private_office("--provider", "ollama", wiki=dict(wiki()), environment=settings) as office:
            office.post("/config", skill_scan_calls=50)
            started = time.perf_counter()
            while office.post("/skills/scan")["has_more"]:
                pass
            asked = len(model.questions)
            print(f"First scan of {PAGES:,} pages: {asked} questions, {time.perf_counter() - started:.0f} s")

            office.settle()
            seconds = sorted(seconds_for(office.post, "/skills/scan") for _ in range(SCANS))
            print(f"Unchanged: median {seconds[SCANS // 2]:.3f} s, longest {seconds[-1]:.3f} s")
            office.kill("skill-scanner")
            print(f"With a start of the scanner: {seconds_for(office.post, '/skills/scan'):.1f} s")
            print(f"Questions since the first scan: {len(model.questions) - asked}")


if __name__ == "__main__":
    main()
