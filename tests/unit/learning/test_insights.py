import pytest

from tests.support.library import Shelf, listing
from wuphf_domain.learning import insights
from wuphf_domain.learning.insights import Item, KeepInsights, ReadInsights
from wuphf_domain.learning.skills import ReadRuns
from wuphf_domain.memory.models import ModelAnswer
from wuphf_domain.memory.retiring import RetireFact

PATTERN = {"kind": "pattern", "items": [1, 2, 3], "text": "All 3 found onboarding slow."}


@pytest.fixture
def wiki():
    wiki = Shelf()
    for name in ("Ana", "Bo", "Cy", "Di"):
        wiki.record(f"{name} says that onboarding is slow.", name)
    wiki.record("Prefers tea.", "Ed")
    wiki.write("team/playbooks/ship.md", "1. Tag it.")
    wiki.run("ship", "aborted", "The lock timed out.")
    wiki.run("ship", "partial", "A lock again.")
    facts = [wiki.facts(name)[0] for name in ("Ana", "Bo", "Cy", "Di", "Ed")]
    wiki.items = [
        *(
            Item(
                kind="fact", about=str(each.entity), **each.model_dump(include={"id", "path", "line", "text"})
            )
            for each in facts
        ),
        *map(Item.of, wiki.ask(ReadRuns()).executions),
    ]
    return wiki


def vetted(wiki, *proposed):
    return list(insights.vet(ModelAnswer(text=listing("insights", *proposed)), wiki.items, wiki.now))


def kept(wiki, *found):
    wiki.do(KeepInsights, "archivist", insights=found)
    return [each.text for each in wiki.ask(ReadInsights()).insights]


@pytest.mark.parametrize(
    ("changed", "is_kept"),
    [
        ({}, True),
        ({"kind": "failure", "items": [6, 7], "text": "Shipping fails on a lock."}, True),
        ({"items": [1, 2, 2, 99]}, False),
        ({"items": [1, 2, 5]}, False),
        ({"kind": "failure"}, False),
        ({"kind": "cause", "items": [1]}, False),
        ({"text": "Onboarding is slow at Globex."}, False),
        ({"text": "Onboarding is slow by 40 days."}, False),
    ],
)
def test_an_insight_must_be_borne_out_by_what_it_cites(wiki, changed, is_kept):
    assert bool(vetted(wiki, PATTERN | changed)) == is_kept


def test_one_with_more_evidence_takes_the_place_of_its_forerunner(wiki):
    wider = PATTERN | {"items": [1, 2, 3, 4], "text": "Many find onboarding slow."}
    kept(wiki, *vetted(wiki, PATTERN))

    assert kept(wiki, *vetted(wiki, wider, PATTERN)) == [wider["text"]]
    assert wiki.text(insights.PAGE).count("onboarding") == 1
    assert "[people/di](../../wiki/facts/person/di.jsonl#L1)" in wiki.text(insights.PAGE)


@pytest.mark.parametrize("while_the_model_works", [False, True])
def test_an_insight_goes_when_its_evidence_does(wiki, while_the_model_works):
    found = vetted(wiki, PATTERN)
    if not while_the_model_works:
        kept(wiki, *found)
    wiki.about(RetireFact, "Bo", fact_id=wiki.items[1].id, valid_until=None, was_never_true=False, reason="")

    assert wiki.ask(ReadInsights()).insights == []
    assert kept(wiki, *found) == []
    assert b"onboarding" not in wiki.files.get(insights.PAGE, b"") + wiki.files.get(insights.LOG, b"")
