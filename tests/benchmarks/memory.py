"""Lint and the recording of a fact in a large wiki, beside an empty one."""

import json
import random
from datetime import UTC, datetime, timedelta

from tests.benchmarks.harness import private_office, seconds_for, spread

PEOPLE, COMPANIES, NOTES, FACTS_EACH, RECORDINGS = 4_500, 500, 5_000, 20, 100
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def large_wiki():
    """Each entity has a page and a log. One link in fifty is broken, and facts are up to two years old."""
    chance = random.Random(1)

    def word():
        return "".join(chance.choices(_SYLLABLES, k=4))

    companies = [f"{word()}-{word()}" for _ in range(COMPANIES)]
    people = [f"{word()}-{word()}" for _ in range(PEOPLE)]

    def links():
        targets = (chance.choice(people) if chance.random() > 0.02 else word() for _ in range(5))
        return "".join(f"We spoke of {word()} with [[{target}]].\n" for target in targets)

    def row(slug, number):
        predicate, value = (
            ("role_at", f"company:{chance.choice(companies)}") if number == 0 else ("uses", word())
        )
        fact = {
            "id": f"{chance.getrandbits(64):016x}",
            "text": f"{_name(slug)} {predicate} {value} for the {word()} in {word()}.",
            "triplet": {"subject": slug, "predicate": predicate, "object": value}
            if number % 2 == 0
            else None,
            "stated_by": "person",
            "created_at": (datetime.now(UTC) - timedelta(days=chance.randrange(730))).isoformat(),
        }
        return f"{json.dumps(fact)}\n"

    files = {f"team/notes/{n % 50}/note-{n}.md": f"# Note {n}\n\n{links()}" for n in range(NOTES)}
    for folder, kind, slugs in (("people", "person", people), ("companies", "company", companies)):
        for slug in slugs:
            briefed = f"---\nfact_count_at_synthesis: {FACTS_EACH}\n---\n"
            files[f"team/{folder}/{slug}.md"] = f"{briefed}# {_name(slug)}\n\n{links()}"
            files[f"wiki/facts/{kind}/{slug}.jsonl"] = "".join(row(slug, n) for n in range(FACTS_EACH))
    return files, people


def _name(slug):
    return slug.replace("-", " ").title()


def record_facts(office, people):
    """One each, so that no brief falls due. The first also has every entity's page read."""
    first, *rest = (
        seconds_for(office.post, "/entity/fact", entity_kind="people", entity_slug=slug, fact="Prefers mail.")
        for slug in people[: RECORDINGS + 1]
    )
    return f"{spread(rest)}; the first after a start {first * 1000:.0f} ms"


def main():
    files, people = large_wiki()
    with private_office() as office:
        print(f"Recording a fact in an empty wiki: {record_facts(office, people)}")
    with private_office(wiki=files) as office:
        print(f"Recording a fact in the large wiki: {record_facts(office, people)}")
        office.settle()
        for _ in range(3):
            print(f"Lint: {seconds_for(office.post, '/wiki/lint/run'):.1f} s")
        print(office.post("/wiki/lint/run")["counts"])
        print(f"wuphf wiki check: {seconds_for(office.cli, 'wiki', 'check'):.1f} s")


if __name__ == "__main__":
    main()
