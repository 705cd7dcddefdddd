import csv
import json

import pytest

from tests.support.named_agents import Agent
from tests.support.office import unique


@pytest.fixture(scope="module")
def batch(office):
    """The condition that tells these customers from other tests'."""
    mark = unique("batch")

    def record(name, predicate, value, **more):
        fact = f"The {predicate} of {name} is {value}."
        about = {"entity_kind": "customers", "entity_slug": name}
        office.post("/entity/fact", fact=fact, predicate=predicate, object=value, **about, **more)

    for name, budget in (
        ("Alder", "$9,000"),
        ("Birke Öl", "12k"),
        ("=Cedar", "unknown"),
        ("Dogwood", "1.5M"),
    ):
        record(name, "batch", mark, valid_from="2025-01-01")
        record(name, "stage", "prospect", valid_from="2025-01-01")
        record(name, "budget", budget)
    record("Dogwood", "stage", "won", valid_from="2025-06-01")
    record("Alder", "replied", "by mail")
    record("Birke Öl", "replied", "by mail", negated=True)
    record("Alder Trading", "phone", "555 0100")
    office.post("/entity/merge", entity_kind="customers", entity_slug="Alder Trading", into_slug="Alder")
    return f"batch={mark}"


def names(office, *where, **more):
    return [row["name"] for row in office.get("/entity/list", kind="customer", where=where, **more)["rows"]]


def test_prospects_that_have_not_replied(office, batch):
    assert names(office, batch, "stage=Prospect", "!replied") == ["=Cedar", "Birke Öl"]
    assert len(names(office, batch, "stage=prospect", as_of="2025-03-01")) == 4


def test_amounts_are_compared_and_sorted_by_size(office, batch):
    assert names(office, batch, sort="-budget") == ["Dogwood", "Birke Öl", "Alder", "=Cedar"]
    assert names(office, batch, "budget>10000", sort="budget", limit=1) == ["Birke Öl"]


def test_a_merged_entitys_facts_count_for_its_survivor(office, batch):
    assert names(office, "phone=555 0100") == ["Alder"]


def test_csv_opens_in_a_spreadsheet_and_runs_nothing(office, batch):
    query = {"kind": "customers", "where": [batch, "!replied"], "columns": "stage"}
    file = office.api.get("/entity/list.csv", params=query).content

    assert file.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(file.decode("utf-8-sig").splitlines())) == [
        ["name", "slug", "stage"],
        ["'=Cedar", "cedar", "prospect"],
        ["Birke Öl", "birke-öl", "prospect"],
        ["Dogwood", "dogwood", "won"],
    ]


def test_the_command_and_the_tool_count_and_warn_of_a_misspelt_predicate(office, batch):
    printed = office.cli("list", "customers", batch, "!replyed", "--count-by", "stage")
    told = Agent(office, unique("lister")).does(
        "entity_list", kind="customers", where=[batch], count_by="stage"
    )

    assert printed.stdout.splitlines() == ["prospect  3", "won       1", "4 in all."]
    assert "'replyed'. Those in use: replied" in printed.stderr
    assert json.loads(told.splitlines()[1]) == {"counts": {"prospect": 3, "won": 1}}


@pytest.mark.parametrize(
    "condition", ["", "=x", "stage=", "budget>lots", "stage==won", "deadline<03/04/2025"]
)
def test_a_condition_that_cannot_be_read_is_refused_with_an_example(office, condition):
    refusal = office.api.get("/entity/list", params={"kind": "people", "where": condition})

    assert (refusal.status_code, "10k" in refusal.json()["message"]) == (400, True)
