import json

import pytest
from markdown_it import MarkdownIt

from wuphf_domain.memory.models import ModelAnswer
from wuphf_domain.office.config import Config
from wuphf_domain.onboarding.claims import READ_CHARACTERS, Exhibit
from wuphf_domain.onboarding.pages import page_text
from wuphf_domain.onboarding.quoting import quoted_claims
from wuphf_domain.onboarding.scans import ScanSource
from wuphf_domain.onboarding.summarising import question, vet

CONFIG = Config(company_name="Tern", owner_name="Mara Quill")
STORY = """\
Fetched from <https://tern.example/> on 2026-03-11.

# A heading that is long enough to be a sentence

[Home](/) | [A link that is long enough to be a sentence](/more)

We roast coffee for **small offices** in Lisbon. We may open a shop in Porto in 2027.

Mara Quill founded the company in 2019.

A box costs €49.

This site uses cookies to make your visit better.
"""


def exhibit(text, name="Home"):
    return Exhibit(ScanSource(name=name, path="wiki/artifacts/web/a.md"), text)


def vetted(quote, text, page="about", source=1):
    claim = {"page": page, "source": source, "quote": quote, "text": text}
    summary = vet(ModelAnswer(text=json.dumps({"claims": [claim]})), [exhibit(STORY)], CONFIG)
    return [claim.text for claim in summary.claims], summary.dropped


def test_without_a_model_prose_is_quoted_by_topic_with_its_line():
    claims = quoted_claims([exhibit(STORY), exhibit(STORY, "The same again")], "Mara Quill")

    assert [(claim.topic, claim.line, claim.text) for claim in claims] == [
        ("about", 7, "We roast coffee for small offices in Lisbon."),
        ("about", 7, "We may open a shop in Porto in 2027."),
        ("owner", 9, "Mara Quill founded the company in 2019."),
        ("product", 11, "A box costs €49."),
    ]


def test_a_sentence_that_points_back_keeps_its_heading():
    [claim] = quoted_claims([exhibit("## Joe Ames\n\nHe runs the roastery and trains the baristas.")], "")

    assert claim.text == f"Joe Ames: {claim.quote}"


def test_a_long_source_crowds_out_no_other():
    sources = [
        exhibit("\n\n".join(f"Branch {n} has the shelf with the number {m}." for m in range(50)), str(n))
        for n in range(10)
    ]

    assert [claim.source.name for claim in quoted_claims(sources, "")] == sorted("0123456789" * 2)


def test_a_sentence_that_the_limit_cuts_is_not_quoted():
    start = "We deliver to every town in the country"

    assert quoted_claims([exhibit(f"{start.rjust(READ_CHARACTERS, chr(10))} but Faro.")], "") == []


def test_a_model_may_put_the_companys_name_for_we():
    said = "Tern roasts coffee for small offices in Lisbon."

    assert vetted("We roast coffee for small offices in Lisbon.", said) == ([said], 0)


@pytest.mark.parametrize("text", ["Tern may open a shop in Madrid in 2027.", "Tern opens a shop in Porto."])
def test_wording_that_strays_gives_way_to_the_whole_sentence(text):
    assert vetted("open a shop in Porto", text) == (["We may open a shop in Porto in 2027."], 0)


@pytest.mark.parametrize(
    "claim",
    [
        {"quote": "We are the largest roaster in Europe."},
        {"quote": "A box costs €49.", "source": 2},
        {"quote": "A box costs €49.", "page": "../skills"},
        {"quote": "We roast coffee for small offices in Lisbon.", "page": "owner"},
    ],
)
def test_a_claim_that_its_source_does_not_bear_out_is_dropped(claim):
    assert vetted(text=claim["quote"], **claim) == ([], 1)


def test_a_question_is_bounded_and_holds_short_sources_whole():
    data = question([*[exhibit("Beans. " * 9_000)] * 5, exhibit(STORY)], CONFIG).data

    assert len(data) < 25_000
    assert "A box costs €49." in data


def test_a_sources_markup_stays_text_on_the_page():
    [claim] = quoted_claims([exhibit("We sell coffee to every small office.", "<b>x</b> [a](b) ![c](d)")], "")

    shown = MarkdownIt().render(page_text("about", [claim], Config(company_name="<script>")))

    assert (shown.count("<a "), "<b>" in shown, "<img" in shown, "<script" in shown) == (
        1,
        False,
        False,
        False,
    )
    assert 'href="../../wiki/artifacts/web/a.md#L1"' in shown
