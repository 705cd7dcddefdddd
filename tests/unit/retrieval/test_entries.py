from datetime import UTC, datetime

import pytest

from wuphf_domain.memory.entities import stub_page
from wuphf_domain.memory.names import Ref
from wuphf_domain.retrieval.entries import file_entries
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
