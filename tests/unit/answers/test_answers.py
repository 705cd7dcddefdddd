import pytest

from tests.support.memory import Wiki, day, job
from wuphf_domain.answers.kinds import classify
from wuphf_domain.answers.relevance import supporting, without_repeats
from wuphf_domain.answers.sources import File, exhibits
from wuphf_domain.wiki.search import Hit, When


def hit(text, path="team/a.md", kind="page", line=1):
    return Hit(type=kind, path=path, title="", line=line, end_line=line, text=text, score=1)


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("Where does Ana work?", "status"),
        ("How many seats did Acme buy?", "status"),
        ("What is Ana's role?", "status"),
        ("Who leads Apollo?", "relationship"),
        ("Who at Acme leads Apollo?", "multi_hop"),
        ("Where does Ana's manager live?", "multi_hop"),
        ("How did we win Acme?", "narrative"),
        ("What would break without Ana?", "counterfactual"),
    ],
)
def test_a_question_is_of_the_first_kind_that_fits(question, kind):
    assert classify(question) == kind


def test_passages_about_namesakes_do_not_bear_on_a_question():
    namesakes = [hit("Sara Lopez leads sales."), hit("Mark Jones leads support.")]

    assert supporting("What does Sara Jones lead?", namesakes) == []
    assert supporting("What does Sara Lopez lead?", namesakes)


def test_a_question_with_no_spaces_is_weighed_by_pairs_of_characters():
    assert [
        each.hit.text for each in supporting("新製品の発売は", [hit("天気は晴れ"), hit("新製品の発売は三月")])
    ] == ["新製品の発売は三月"]


def test_a_fact_stands_for_its_line_in_a_brief_but_not_for_anothers_fact():
    brief = hit("- Prefers email.", "team/people/ana.md")
    anas, bos = (hit("Prefers email", f"wiki/facts/person/{slug}.jsonl", "fact") for slug in ("ana", "bo"))

    assert without_repeats([brief, anas, bos]) == [anas, bos]


def test_a_hit_that_its_file_no_longer_holds_is_no_source():
    files = {"team/a.md": File("team/a.md", "v2", "> The launch is\r\n> in June.\r\n")}
    stale, fresh = (
        hit(f"The launch is in {month}.").model_copy(update={"end_line": 2}) for month in ("May", "June")
    )

    assert [each.hit for each in exhibits([stale, fresh], files, When(), day("2026-01-01"))] == [fresh]


def test_a_line_whose_fact_was_retired_is_a_source_only_for_the_past():
    wiki = Wiki()
    old = job(wiki, "2026-01-05", "Acme")
    job(wiki, "2026-06-01", "Globex")
    files = {path: File(path, "v", wiki.text(path)) for path in wiki.files}

    def sources(**when):
        return len(
            list(exhibits([hit("Ana works at Acme.", old, "artifact")], files, When(**when), wiki.now))
        )

    assert (sources(), sources(as_of="2026-03-01"), sources(history=True)) == (0, 1, 1)
