import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.memory import Wiki, job
from wuphf_domain.errors import Invalid
from wuphf_domain.forgetting.eraser import Eraser
from wuphf_domain.forgetting.files import Redactor, turn_of
from wuphf_domain.forgetting.guard import check_rarity, check_text
from wuphf_domain.forgetting.purges import Erasure, Target
from wuphf_domain.forgetting.retracting import Retract, is_retracted_from
from wuphf_domain.forgetting.tracing import trace
from wuphf_domain.memory.contracts import Inspection
from wuphf_domain.office.messages import MessagePosted
from wuphf_domain.text import lines_of


def eraser_of(*phrases, **more):
    return Eraser(Erasure(phrases=phrases, **more))


def traced(wiki, **target):
    return trace(Target(**target), "", wiki.files, lambda path: [wiki.files[path]])


def purge(wiki, **target):
    redactor = Redactor(Eraser(traced(wiki, **target)[0]))
    files = {path: redactor.file(path, wiki.files[path]) for path in sorted(wiki.files, key=turn_of)}
    wiki.files = {path: content for path, content in files.items() if content is not None}


def errors_in(wiki):
    return [each for each in Inspection(wiki.files, wiki.content).problems() if each.level == "error"]


@pytest.mark.parametrize(
    "spelt",
    ["José Quill", "JOSÉ  quill", "josé-quill", "Jose\u0301 Quill", r"Jos\u00e9\nQuill", "José%20Quill"],
)
def test_a_phrase_is_found_however_it_is_spelt_out(spelt):
    assert eraser_of("José Quill").text(f"by {spelt}.") == "by PURGED."


@given(st.text(min_size=1).filter(str.strip), st.booleans())
def test_a_phrase_is_found_in_json_within_json(phrase, in_ascii):
    phrase = "".join(phrase.split())
    nested = json.dumps(json.dumps(f"a {phrase} b", ensure_ascii=in_ascii), ensure_ascii=in_ascii)
    assert eraser_of(phrase).spans(nested)


def test_a_wrapped_phrase_leaves_every_line_its_number():
    assert lines_of(eraser_of("Mara Quill").page("Ask Mara\r\n> Quill now\r\nEnd")) == [
        "Ask PURGED",
        " now",
        "End",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "latin-1"])
def test_a_file_keeps_its_encoding(encoding):
    redacted = Redactor(eraser_of("José Quill")).file("team/a.md", "Café: José Quill\n".encode(encoding))
    assert redacted == "Café: PURGED\n".encode(encoding)


def test_only_a_long_quote_of_a_file_goes_and_not_from_other_pages():
    line = "The merger with Norte Bank closes on the first of May at noon"
    eraser = eraser_of(lines=(line, "Best regards"))

    assert eraser.text("Best regards. I hear the merger with Norte Bank closes on the first!") == (
        "Best regards. I hear PURGED!"
    )
    assert eraser.page(line) == line


def test_a_name_by_which_records_refer_to_each_other_stays_and_is_told():
    eraser = eraser_of("Project Zebra")
    posted = eraser.payload(
        MessagePosted(channel="project-zebra", sender="you", content="Project Zebra is on")
    )

    assert (posted.channel, posted.content) == ("project-zebra", "PURGED is on")
    assert eraser.names == {"channel project-zebra"}


def test_a_commit_keeps_its_trailers_even_where_an_id_holds_the_text():
    message = "Pin 123456\n\nWrite-Id: ab123456cd\nResult: slug=a123456\n"
    redactor = Redactor(eraser_of("123456"))

    assert (
        redactor.message(message, is_emptied=False)
        == "Pin PURGED\n\nWrite-Id: ab123456cd\nResult: slug=aPURGED\n"
    )
    assert redactor.message(message, is_emptied=True).startswith("PURGED\n\nWrite-Id: ab123456cd\n")


def test_the_commit_that_recorded_a_fact_loses_its_subject():
    message = "fact: people/ana — Engineer\n\nResult: fact_id=f1 pending=1\n"
    redacted = Redactor(eraser_of(fact_ids={"f1"})).message(message, is_emptied=False)

    assert redacted == "PURGED\n\nResult: fact_id=f1 pending=1\n"


def test_purging_a_company_leaves_a_sound_wiki_whose_brief_is_still_the_archivists():
    wiki = Wiki()
    job(wiki, "2026-01-05", "Norte Bank")
    job(wiki, "2026-03-05", "Globex Labs")
    wiki.record("Ana likes tea.")
    wiki.brief()

    purge(wiki, text="Globex Labs")

    assert "globex" not in str(wiki.files).lower()
    assert errors_in(wiki) == []
    assert wiki.texts(history=True) == ["Ana works at Norte Bank.", "Ana likes tea."]
    assert "PURGED" not in wiki.brief()


def test_a_purged_source_leaves_no_quote_in_a_briefs_footnotes():
    wiki = Wiki()
    source = job(wiki, "2026-03-05", "Globex", "Ana works at Globex on probation.")
    wiki.brief()

    purge(wiki, path=source)

    assert "probation" not in str(wiki.files)


def test_a_fact_of_one_word_takes_no_other_use_of_the_word_along():
    wiki = Wiki({"team/roles.md": "An Engineer builds.\n"})

    purge(wiki, fact_id=wiki.record("Engineer"))

    assert (wiki.texts(), wiki.text("team/roles.md")) == ([], "An Engineer builds.\n")


def test_retracting_a_source_brings_back_what_its_fact_had_superseded():
    wiki = Wiki()
    job(wiki, "2026-01-05", "Norte Bank")
    source = job(wiki, "2026-03-05", "Globex")
    erasure, facts = traced(wiki, path=source)
    files = [path for path in wiki.files if is_retracted_from(path, erasure)]

    wiki.do(Retract, erasure=erasure, entities=[each.entity for each in facts], files=files)

    assert (wiki.texts(), source in wiki.files) == (["Ana works at Norte Bank."], False)


@pytest.mark.parametrize(
    "text", ["Ana", " a b c ", "------", "purged", "valid from", "wiki/facts", "in_progress"]
)
def test_a_text_that_the_structure_needs_is_refused(text):
    with pytest.raises(Invalid, match="Add the words around it"):
        check_text(text)


def test_a_text_in_most_files_is_refused_unless_they_are_few():
    check_rarity(15, 20)
    check_rarity(400, 1000)
    with pytest.raises(Invalid, match="too common"):
        check_rarity(600, 1000)
