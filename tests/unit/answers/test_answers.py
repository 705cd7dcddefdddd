import json

import pytest

from tests.support.memory import Wiki, day, job
from wuphf_domain.answers.context import says_something
from wuphf_domain.answers.kinds import classify, looks_back
from wuphf_domain.answers.lookup import Inquiry, LookupQuery
from wuphf_domain.answers.reasoning import Attempt, Sentence, vet
from wuphf_domain.answers.relevance import bearing_on, without_repeats
from wuphf_domain.answers.sources import Exhibit, File, exhibits, with_facts
from wuphf_domain.memory.models import ModelAnswer
from wuphf_domain.wiki.search import Hit, When


def hit(text, path="team/a.md", kind="page", line=1):
    return Hit(type=kind, path=path, title="", line=line, end_line=line, text=text, score=1)


def files_of(wiki):
    files, fact = {path: File(path, "v", wiki.text(path)) for path in wiki.files}, wiki.facts()[0]
    [log] = with_facts(fact.entity, [files[fact.path]])
    return files | {log.path: log}


def supporting(question, hits):
    return bearing_on(question, hits).supports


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
    files = files_of(wiki)

    def sources(**when):
        return len(
            list(exhibits([hit("Ana works at Acme.", old, "artifact")], files, When(**when), wiki.now))
        )

    assert (sources(), sources(as_of="2026-03-01"), sources(history=True)) == (0, 1, 1)


def vetted(source, quote, sentence):
    shown = [Exhibit(hit(source), File("team/a.md", "v", source), None)]
    reply = {"sentences": [{"cites": [{"source": 1, "quote": quote}], "text": sentence}]}
    return vet(ModelAnswer(text=json.dumps(reply)), "Why?", shown), shown


@pytest.mark.parametrize(
    ("sentence", "is_kept"),
    [
        ("Ana leads Apollo.", True),
        ("However, it cost 1200 euros.", True),
        ("Mallory leads Apollo.", False),
        ("The lead is: Mallory.", False),
        ("The margin was 5%.", False),
        ("It has 15 million users.", False),
    ],
)
def test_a_true_quote_does_not_carry_another_name_or_number(sentence, is_kept):
    source = "Ana leads Apollo, at 1,200 euros, a margin of -5% and 1,5 million users."

    assert bool(vetted(source, "leads Apollo", sentence)[0].sentences) == is_kept


def test_an_excerpt_holds_the_quote_that_was_checked():
    attempt, shown = vetted(
        "and so " * 41 + "the vendor was late.", "the vendor was late", "The vendor was late."
    )

    answer = Inquiry("Why?", "narrative", day("2026-01-01"), shown, attempts=[attempt]).answer(0)

    assert "the vendor was late" in answer.sources[0].excerpt


def test_a_model_gets_one_more_try_only_if_all_that_it_said_was_refused():
    refused, silent = Attempt([], ["No citation."], ""), Attempt([], [], "")
    half_kept = refused._replace(sentences=[Sentence("It was late.", {})])

    assert [
        Inquiry("Why?", "narrative", day("2026-01-01"), attempts=attempts).deserves_another_try
        for attempts in ([refused], [silent, refused], [refused, refused], [half_kept], [silent])
    ] == [True, True, False, False, False]


@pytest.mark.parametrize(
    ("question", "text", "is_related"),
    [
        ("Where does Mu\u0308ller work?", "Müller works at Acme.", True),
        ("Is there a 30-day trial?", "There is a trial of 30 days.", True),
        ("राम कहाँ काम करता है?", "रोम में कम रात", False),
    ],
)
def test_a_question_is_weighed_alike_in_any_spelling_or_script(question, text, is_related):
    assert bool(supporting(LookupQuery(q=question).q, [hit(text)])) == is_related


def test_an_entity_is_known_by_a_fuller_name():
    fact = hit("Works at Acme", kind="fact").model_copy(update={"title": "people/ana"})

    assert supporting("Where does Ana Silva work?", [fact])


def test_the_same_words_with_another_sign_or_in_another_source_are_no_repeat():
    margins = [hit("Margin: 5%"), hit("Margin: -5%", line=2)]
    notes = [
        hit("Approved.", f"{n}.md", "artifact").model_copy(update={"title": t}) for n, t in enumerate("AZ")
    ]

    assert (without_repeats(margins), without_repeats(notes)) == (margins, notes)


def test_a_tag_is_no_heading():
    assert [says_something(hit(text)) for text in ("#ops has the alerts.", "## Alerts")] == [True, False]


def test_a_rival_that_was_not_yet_known_does_not_dispute_the_past():
    wiki = Wiki()
    wiki.record("Ana lives in Lisbon.")
    before = wiki.now
    wiki.record("Ana lives in Oslo.", by="scout")
    fact = wiki.facts()[0]
    files = files_of(wiki)
    found = hit(fact.text, fact.path, "fact").model_copy(update={"fact_id": fact.id})

    assert [len(list(exhibits([found], files, When(known_at=at), wiki.now))) for at in (None, before)] == [
        2,
        1,
    ]


def test_an_identifier_that_no_hit_holds_is_not_answered_by_its_neighbour():
    assert supporting("Was INV-2043 paid to Acme?", [hit("Invoice INV-2042 was paid to Acme.")]) == []


def test_a_passage_with_the_questions_words_but_not_its_name_is_about_another():
    hits = [hit("The package manager does the work."), hit("Bo's manager is Ana.", line=2)]

    assert [each.hit for each in supporting("Where does Bo's manager work?", hits)] == hits[1:]


@pytest.mark.parametrize(
    ("question", "is_past"),
    [("Where did Ana work before Acme?", True), ("Who led it in 2024?", True), ("Who leads in 2026?", False)],
)
def test_a_question_may_look_back(question, is_past):
    assert looks_back(question, day("2026-03-01")) == is_past
