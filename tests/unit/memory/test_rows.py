import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.memory import Wiki, day
from wuphf_domain.memory.names import Ref, log_owner, name_key, page_owner, slugify
from wuphf_domain.memory.rows import BadRow, Triplet, extracted_id, read_rows, recorded_id
from wuphf_domain.wiki.paths import check_page_path

LOG = "wiki/facts/person/zoe.jsonl"
ROW = {"id": "a1", "text": "Zoë liebt 東京.", "type": "status", "created_at": "2026-01-15T09:00:00Z"}
CLEAN = json.dumps(ROW, ensure_ascii=False) + "\n"


def triplet(subject, predicate, value):
    return Triplet(subject=subject, predicate=predicate, object=value)


def test_a_triplet_and_a_standing_are_read_in_any_letter_case():
    parts = {"Subject": "zoe", "Predicate": "budget", "Object": 5}

    ((_, row),) = read_rows(json.dumps(ROW | {"Triplet": parts, "stated_by": "Person"}))

    assert (row.triplet, row.standing) == (triplet("zoe", "budget", "5"), "person")


def test_ids_are_those_of_the_go_program():
    assert recorded_id(Ref("people", "sarah-jones"), " Prefers email. ", "pm") == "d4f742010ac8a9ee"
    assert extracted_id("d2864e074f58ff96", 1, triplet("marcus-lee", "role_at", "company:northwind")) == (
        "5e59845c8ae95531"
    )


@pytest.mark.parametrize(("one", "other"), [("東京", "大阪"), ("zoë", "zoé"), ("москва", "киев")])
def test_ids_of_other_scripts_do_not_collide(one, other):
    assert extracted_id("a", 0, triplet("ana", "likes", one)) != extracted_id(
        "a", 0, triplet("ana", "likes", other)
    )


@given(st.text(max_size=200).filter(name_key))
def test_any_name_has_a_slug_that_is_a_file_name_and_leads_back_to_it(name):
    ref = Ref("people", slugify(name))

    assert page_owner(check_page_path(ref.page_path)) == log_owner(ref.log_paths[-1]) == ref


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.rstrip().encode(),
        f"\n\n  {json.dumps(ROW)}  \n\n".encode(),
        CLEAN.replace("status", "Status").replace('"text"', '"Text"').encode(),
        CLEAN.replace("2026-01-15T09:00:00Z", "2026-01-15T10:00:00.000000000+01:00").encode(),
        CLEAN.replace("2026-01-15T09:00:00Z", "15 January 2026 09:00").encode(),
        json.dumps(
            ROW | {"valid_from": "0001-01-01T00:00:00Z", "supersedes": None, "confidence": 0}
        ).encode(),
    ],
    ids=[
        "bom",
        "utf-16",
        "no last newline",
        "escapes and blanks",
        "case",
        "zone",
        "spelt date",
        "unset fields",
    ],
)
def test_a_log_reads_and_grows_alike_however_it_was_saved(saved):
    clean, wiki = Wiki({LOG: CLEAN}), Wiki({LOG: saved})

    for each in (clean, wiki):
        each.record("Zoë spricht Deutsch.", "zoe")

    def known(each):
        return [fact.model_dump(exclude={"line"}) for fact in each.facts("zoe")]

    assert known(wiki) == known(clean)
    assert wiki.texts("zoe") == ["Zoë liebt 東京.", "Zoë spricht Deutsch."]
    assert wiki.files[LOG].startswith(saved)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"id": "b", "text": "cut', "not JSON"),
        ("[" * 10_000, "not JSON"),
        ("[1]", "not a JSON object"),
        ('{"id": "b", "created_at": "2026-01-01"}', "text"),
        ('{"id": "b", "text": "x", "created_at": "03/04/2026"}', "more than one day"),
        ('{"id": "b", "text": "\\u0000", "created_at": "2026-01-01"}', "NUL"),
        ('{"op": "dispute", "fact_id": "a1", "created_at": "2026-01-01"}', "other_id"),
    ],
    ids=range(7),
)
def test_a_bad_row_is_named_and_holds_up_no_other(bad, cause):
    (line, first), (_, second) = read_rows(f"{bad}\n{CLEAN}")

    assert (line, type(first), second.id) == (1, BadRow, "a1")
    assert cause in first.cause


def test_both_stores_of_the_go_program_are_one_set():
    def lines(*rows):
        return "".join(json.dumps({"created_at": "2026-01-01T00:00:00Z"} | row) + "\n" for row in rows)

    wiki = Wiki(
        {
            "team/person/ana.md": (
                "---\nslug: ana\nghost: true\n---\n# Ana Silva\n\n## Signals\n- email: a@example.com\n"
            ),
            "team/entities/people-ana.facts.jsonl": lines(
                {"id": "r1", "text": "By a person", "recorded_by": "human:sam"},
                {"id": "r2", "text": "By an agent", "recorded_by": "pm"},
            ),
            "wiki/facts/person/ana.jsonl": lines(
                {"id": "e1", "text": "Old", "valid_until": "2026-02-01T00:00:00Z"},
                {"id": "e2", "text": "New", "valid_from": "2026-02-01T00:00:00Z", "supersedes": ["e1"]},
            ),
        }
    )

    facts = wiki.facts("A@example.com", "people", history=True)

    assert [(f.text, f.stated_by, f.valid_until, f.superseded_by) for f in facts] == [
        ("By a person", "person", None, None),
        ("By an agent", "agent", None, None),
        ("Old", "document", day("2026-02-01"), "e2"),
        ("New", "document", None, None),
    ]
