import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.memory import Wiki, answer, day, proposal, whole
from wuphf_domain.errors import Invalid
from wuphf_domain.memory.extraction import split
from wuphf_domain.memory.grounding import Span
from wuphf_domain.memory.models import ModelAnswer
from wuphf_domain.memory.relative_dates import date_meant
from wuphf_domain.memory.vetting import vet

NOTE = """\
# Café notes

- Bo was late. Ana Silva is now “Head of Design”
  at Globex. She no longer works at Acme.
"""
GOOD = proposal('ana silva is now "Head of Design" at Globex', "Ana Silva", "role_at", "Globex", "company")


def vetted(text, note=NOTE):
    return vet(ModelAnswer(text=text), whole(note))


def one(note, *triplet, quote=None, **more):
    (found,), _ = vetted(answer(proposal(quote or note, *triplet, **more)), note)
    return found


def test_the_place_of_a_quote_is_worked_out_and_the_source_s_own_words_are_kept():
    (found,), _ = vetted(answer(GOOD | {"sentence_offset": 3}))

    assert found.excerpt == "Ana Silva is now “Head of Design”\n  at Globex."
    assert NOTE.encode()[found.offset :].startswith(found.excerpt.encode())
    assert found.line == 3


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"quote": "Ana Silva founded Globex."}, "quote not in the source"),
        ({"quote": "Silva is now Head of Des"}, "quote not in the source"),
        ({"subject": "Ana Costa"}, "subject not named in the source"),
        ({"subject": "She"}, "subject not named in the source"),
        ({"object": "Initech"}, "object not in the quote"),
        ({"object": "Acme"}, "object not in the quote"),
        ({"text": "Ana Silva is at Globex. " * 1000}, "too long or looping"),
        ({"text": "Ana Silva is at Globex. " * 20}, "too long or looping"),
        ({"predicate": None}, "bad or missing predicate"),
        ({"predicate": "reports_to"}, "predicate does not fit its object"),
        ({}, "said twice"),
    ],
)
def test_what_the_source_does_not_bear_out_is_refused_and_counted(change, reason):
    kept, refused = vetted(answer(GOOD, GOOD | change))

    assert (len(kept), refused) == (1, {reason: 1})


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Ana Silva no longer works at Acme.", "Ana Silva no longer works at Acme."),
        ("Ana Silva works at Acme.", "She no longer works at Acme."),
        ("Ana Silva no longer works at Acme, which fired her.", "She no longer works at Acme."),
    ],
)
def test_a_model_s_sentence_stands_only_if_it_adds_and_drops_nothing(text, kept):
    (found,), _ = vetted(answer(proposal("works at Acme", "Ana Silva", "role_at", "Acme", text=text)))

    assert found.text == kept


@pytest.mark.parametrize(
    ("note", "triplet", "reason"),
    [
        ("Ana lives in Austria.", ("Ana", "based_in", "Australia"), "object not in"),
        ("Ana reports to Martin.", ("Ana", "reports_to", "Marta"), "object not in"),
        ("Atlas costs $1.5 million.", ("Atlas", "price", "$5 million"), "object not in"),
        ("Atlas costs €50.", ("Atlas", "price", "$50"), "object not in"),
        ("Ana is here.", ("Ana", "job_title", "🤡"), "object not in"),
        ("Ana is here.", ("Ana", "job_title", "the"), "object not in"),
        ("Ana took notes. Bo works at Globex.", ("Ana", "role_at", "Globex"), "another subject"),
        ("Ana met Bo, who works at Globex.", ("Ana", "role_at", "Globex"), "another subject"),
        ("Bo reports to Ana.", ("Ana", "reports_to", "Bo"), "swapped"),
    ],
)
def test_what_only_resembles_the_source_is_refused(note, triplet, reason):
    with pytest.raises(Invalid, match=reason):
        one(note, *triplet, quote=note.split(". ")[-1])


@pytest.mark.parametrize(
    ("note", "subject", "value"),
    [
        ("김민수는 삼성에서 일한다.", "김민수", "삼성"),
        ("У Анны работа в Яндексе.", "Анна", "Яндекс"),
        ("Annas Firma ist Globex.", "Anna", "Globex"),
        ("Aino on töissä Nokialla.", "Aino", "Nokia"),
        ("Ana and Bo joined Globex.", "Ana", "Globex"),
        ("# Ana\n\nRecently joined Globex.", "Ana", "Globex"),
    ],
)
def test_a_name_is_found_with_an_ending_or_away_from_its_verb(note, subject, value):
    assert one(note, subject, "role_at", value, quote=note.splitlines()[-1]).stance == "holds"


@pytest.mark.parametrize(
    ("note", "text"),
    [
        ("Ana arbeitet nicht bei Globex.", "Ana arbeitet bei Globex."),
        ("Ana mag Globex nicht.", "Ana mag Globex."),
        ("Ana could join Globex.", "Ana joins Globex."),
        ("Ana might not join Globex.", "Ana might join Globex."),
        ("Ana no longer\nworks at Globex.", "Ana works at Globex."),
        ("Ana reports to Dr. Lee at Globex.", "Ana at Globex, mostly."),
    ],
)
def test_a_sentence_that_the_model_has_bent_is_kept_as_the_source_has_it(note, text):
    quote = note[note.index("Globex") - 3 :] if "Lee" in note or "\n" in note else note

    assert one(note, "Ana", "role_at", "Globex", quote=quote, text=text).text == " ".join(note.split())


@pytest.mark.parametrize(
    ("note", "ended", "stance"),
    [
        ("Ana works at Acme.", True, "holds"),
        ("In May, Ana joined Acme, not Globex.", False, "holds"),
        ("Ana has worked at Acme for years.", False, "holds"),
        ("Ana left Globex and joined Acme.", False, "holds"),
        ("Ana left Acme.", False, "ended"),
        ("Ana no longer works at Acme.", False, "ended"),
        ("Ana used to work at Acme.", False, "ended"),
        ("Ana is not at Acme any more.", True, "ended"),
        ("Ana hat Acme verlassen.", True, "ended"),
        ("Ana has not left Acme.", True, "unsure"),
        ("Ana might leave Acme.", True, "unsure"),
        ("Ana might join Acme.", False, "unsure"),
        ("Ana works at Acme?", False, "unsure"),
        ("Ana does not work at Acme.", False, "unsure"),
        ("Ana ne travaille pas chez Acme.", False, "unsure"),
        ("Ana worked at Acme.", False, "unsure"),
    ],
)
def test_plain_signs_of_an_ending_or_of_doubt_outrank_the_model(note, ended, stance):
    assert one(note, "Ana", "role_at", "Acme", ended=ended).stance == stance


@pytest.mark.parametrize("quote", ["# Café notes", NOTE])
def test_a_quote_that_misses_or_overshoots_gives_way_to_the_model_s_sentence_if_that_is_the_source_s(quote):
    said = "She no longer works at Acme."

    (found,), _ = vetted(answer(proposal(quote, "Ana Silva", "role_at", "Acme", "company", text=said)))

    assert (found.excerpt, found.line) == (said, 4)


@pytest.mark.parametrize(
    ("sentence", "kind", "predicate"),
    [
        ("Ana works at Atlas.", "company", "role_at"),
        ("Ana joined Atlas.", "company", "role_at"),
        ("Ana joined Atlas.", "project", "member_of"),
        ("Ana works on Atlas.", "project", "involved_in"),
        ("Ana is with Atlas.", "team", "member_of"),
        ("Ana joined the Atlas call.", "company", "member_of"),
        ("Ana joined Atlas for lunch.", "company", "member_of"),
    ],
)
def test_the_source_s_own_verb_outranks_the_model_s(sentence, kind, predicate):
    (found,), _ = vetted(answer(proposal(sentence, "Ana", "member_of", "Atlas", kind)), sentence)

    assert found.predicate == predicate


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{answer(GOOD)}\n```",
        json.dumps([GOOD]),
        answer(GOOD | {"text": "BACKSLASH"}).replace("BACKSLASH", r"\d"),
        answer(GOOD, GOOD)[:-90],
    ],
    ids=["fenced", "bare list", "bad escape", "truncated"],
)
def test_an_answer_that_is_nearly_json_is_repaired(text):
    assert [found.object for found in vetted(text)[0]] == ["Globex"]


@pytest.mark.parametrize(
    "text", ["Sorry, I cannot.", "{}", "[" * 5000, answer({"quote": "Bo was late."}), "[1]"], ids=range(5)
)
def test_an_answer_of_no_use_is_a_failure_and_not_an_empty_success(text):
    with pytest.raises(Invalid):
        vetted(text)


def test_a_source_may_hold_no_facts():
    assert vetted(answer()) == ([], {})


def test_facts_in_other_scripts_and_facts_that_differ_by_a_sign_are_all_kept():
    wiki, cjk, signs = Wiki(), "昨日、田中太郎は東京に引っ越した。", "Ana uses C++ and C#."

    wiki.extract(
        "2026-03-11", cjk, proposal("田中太郎は東京に引っ越", "田中太郎", "lives_in", "東京", since="昨日")
    )
    wiki.extract("2026-03-11", signs, *(proposal(signs, "Ana", "uses", each) for each in ("C++", "C#")))

    assert [(f.sources[0].quote, f.valid_from) for f in wiki.facts("田中太郎")] == [(cjk, day("2026-03-10"))]
    assert [fact.triplet.object for fact in wiki.facts()] == ["C++", "C#"]


def test_a_first_name_is_the_known_person_whom_the_source_names_in_full():
    wiki = Wiki()
    wiki.record("Ana is here", "Ana Silva")

    wiki.extract(
        "2026-03-11", "Ana Silva called. Ana uses Vim.", proposal("Ana uses Vim.", "Ana", "uses", "Vim")
    )

    assert "Ana uses Vim." in wiki.texts("Ana Silva")


def test_a_first_name_is_the_one_person_in_the_answer_who_has_it():
    note = "Ana Silva leads Atlas. Ana uses Vim."
    facts = proposal(note[:22], "Ana Silva", "leads", "Atlas"), proposal(note[23:], "Ana", "uses", "Vim")

    assert {found.subject for found in vetted(answer(*facts), note)[0]} == {"Ana Silva"}


@pytest.mark.parametrize(
    ("phrase", "sentence", "meant"),
    [
        ("last Monday", "", "2026-03-09"),
        ("on Monday", "She began on Monday", "2026-03-09"),
        ("Monday", "She joined on Monday, hired by Bo", "2026-03-09"),
        ("on Monday", "She starts on Monday", "2026-03-16"),
        ("Montag", "Ana fängt am Montag an", None),
        ("two weeks ago", "", "2026-02-25"),
        ("two months ago", "", "2026-01"),
        ("since December", "", "2025-12"),
        ("in June", "She joined in June", "2025-06"),
        ("last June", "", "2025-06"),
        ("December", "She will join in December", "2026-12"),
        ("for two years", "She has worked here for two years", "2024"),
        ("1 June", "", "2026-06-01"),
        ("vor zwei Wochen", "", "2026-02-25"),
        ("2026-04-03", "", "2026-04-03"),
        ("03/04/2026", "", None),
        ("12", "", None),
    ],
)
def test_a_relative_date_counts_from_the_source_s_date(phrase, sentence, meant):
    found = date_meant(phrase, sentence, day("2026-03-11"))

    assert (found and found.written) == meant


@pytest.mark.parametrize(
    ("note", "said", "deadline"),
    [
        ("Atlas is due 15 November.", "15 November", "2026-11-15"),
        ("Atlas is due in two weeks.", "two weeks", "2026-03-25"),
        ("The Atlas deadline was Monday.", "Monday", "2026-03-09"),
        ("Atlas is due 1 March.", "1 March", "1 March"),
        ("Atlas is due by the end of June.", "June", "June"),
        ("Atlas is due next month.", "next month", "next month"),
    ],
)
def test_a_deadline_becomes_a_date_only_if_it_can_be_one_day_alone(note, said, deadline):
    assert one(note, "Atlas", "due", said).object == deadline


@pytest.mark.parametrize(
    ("note", "since", "ended", "start"),
    [
        ("Ana works at Acme until 30 June.", "until 30 June", False, "2026-03-11"),
        ("Ana works at Acme until 30 June.", "30 June", True, "2026-06-30"),
        ("Ana worked at Acme from 2019 until February.", "2019", True, "2026-03-11"),
    ],
)
def test_an_end_is_not_taken_for_a_start_nor_a_start_for_an_end(note, since, ended, start):
    assert one(note, "Ana", "role_at", "Acme", since=since, ended=ended).valid_from == day(start)


def test_a_fact_says_which_day_last_monday_was():
    note = "Ana joined Acme last Monday."

    assert one(note, "Ana", "role_at", "Acme", since="last Monday").text == f"{note} (2026-03-09)"


def test_a_relative_deadline_is_written_out():
    note = "Atlas is due next Friday."

    (found,), _ = vetted(answer(proposal(note, "Atlas", "due", "next Friday", since="next Friday")), note)

    assert (found.object, found.text, found.valid_from) == (
        "2026-03-13",
        f"{note} (2026-03-13)",
        day("2026-03-11"),
    )


@given(st.text("ab .\n。", max_size=300), st.integers(3, 50))
def test_chunks_cover_a_source_once_and_keep_to_their_size(text, size):
    spans = list(split(text, Span(0, len(text)), size))

    assert "".join(text[start:end] for start, end in spans) == text
    assert all(end - start <= size for start, end in spans)
