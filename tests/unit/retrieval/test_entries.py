import json
from datetime import UTC, datetime

import pytest

from tests.support.memory import Wiki
from wuphf_domain.memory.entities import stub_page
from wuphf_domain.memory.names import Ref
from wuphf_domain.memory.retiring import RestoreFact, RetireFact
from wuphf_domain.retrieval.entries import fact_entries, file_entries
from wuphf_domain.retrieval.mentions import keys_of_page
from wuphf_domain.wiki.artifacts import read_record
from wuphf_domain.wiki.front_matter import with_keys


def searchable(path, text):
    return [(entry.line, entry.text) for entry in file_entries(path, "page", text)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_of_an_entitys_front_matter_only_what_a_person_wrote_is_searched(newline):
    stub = stub_page(Ref("people", "mara"), "Mara", "archivist", datetime(2026, 3, 2, tzinfo=UTC))
    keys = {"last_synthesized_sha": "abc1234", "desk": "Berlin", "fact_count_at_synthesis": 3}
    page = f"{with_keys(stub, keys)}kind: very\n".replace("\n", newline)

    assert searchable("team/people/mara.md", page) == [
        (8, "desk: Berlin"),
        (11, "# Mara"),
        (12, "kind: very"),
    ]


def test_on_another_page_only_a_promotions_keys_are_the_offices():
    page = "---\nkind: recipe\npromoted_from: agents/eng/notebook/soup.md\n---\n"

    assert searchable("team/soup.md", page) == [(2, "kind: recipe")]


def test_a_label_is_a_speaker_only_if_it_comes_again():
    talk = "[10:02] Ana Silva: Hello.\nBudget: 40k\n**Ana Silva:** Bye.\n"

    assert [(each.speaker, each.meaning) for each in file_entries("a.md", "artifact", talk)] == [
        ("ana-silva", "Hello."),
        ("", "Budget: 40k"),
        ("ana-silva", "Bye."),
    ]


@pytest.mark.parametrize(
    ("text", "path", "title"),
    [
        ("We watched Lord of the Rings twice.", "team/a.md", "Lord of the Rings (1978 film)"),
        ("When **José Díaz's** plan failed.", "team/a.md", "Jose Diaz"),
        ("We met Acme today.", "team/a.md", "Acme Inc."),
        ("See [[people/ana-2|her]].", "team/people/ana-2.md", "Ana"),
        ("See [it](../old%20docs/README.md).", "team/old docs/README.md", "Old"),
    ],
)
def test_a_mention_has_a_key_of_the_page_that_it_means(text, path, title):
    [entry] = file_entries("team/notes/n.md", "page", text)

    assert keys_of_page(path, [title]).keys() & entry.mentions
    assert not keys_of_page("team/other/README.md", ["Something Else"]).keys() & entry.mentions


def test_a_retirement_that_is_undone_is_still_what_was_believed_meanwhile():
    wiki = Wiki()
    fact_id = wiki.record("Ana likes tea.")
    wiki.about(RetireFact, fact_id=fact_id, valid_until=None, was_never_true=False, reason="")
    meanwhile = wiki.now
    wiki.about(RestoreFact, fact_id=fact_id)

    [fact] = wiki.facts()

    assert [each.valid_until for each in fact_entries([fact])] == [None, meanwhile, None]
    assert fact.as_known(meanwhile).state(meanwhile) == "retired"


def test_a_link_belongs_to_the_piece_of_a_long_line_that_holds_it():
    pieces = file_entries("team/a.md", "page", "so it goes. " * 80 + "see [[projects/apollo]]")

    assert [each.mentions for each in pieces] == [(), ("projects/apollo",)]


def test_an_artifacts_record_may_be_edited_by_hand():
    edited = {"occurred_at": "2025-03-04", "recorded_at": "2025-03-05T00:00:00Z", "title": "a\0b"}
    record = read_record(json.dumps({"source": "notes", "recorded_by": "you", **edited}))

    [entry] = file_entries("a.md", "artifact", "Text.", record)

    assert (entry.date, entry.title) == (datetime(2025, 3, 4, tzinfo=UTC), "a\ufffdb")
