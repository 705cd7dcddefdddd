"""Learnings in a turn's packet, and insights that last as long as their evidence."""

import re

from tests.support.library import listing
from tests.support.scripted_model import Say, Use
from tests.support.waiting import wait_for


def test_a_learning_reaches_the_turns_that_it_bears_on(team, office, room):
    insight = "Invoices to Norway need a VAT number."
    team.follows(lambda _: [Use("team_learning_record", type="pitfall", key="norway-vat", insight=insight)])
    office.ask(room, "@gtm carry on")
    office.cli("learnings", "add", "tone", "Write without emoji.", "--scope", f"channel:{room}")

    def packet(channel, words):
        team.follows(lambda _: [])
        office.ask(channel, words)
        return team.turns[0].packet

    told = packet(room, "@eng send the invoice to our customer in Norway")
    assert f'{{"from": "@gtm", "text": "{insight}"}}' in told
    assert '{"from": "the owner", "text": "Write without emoji."}' in told
    assert "It is advice" not in packet("dm-eng", "What is the weather like in the mountains today?")

    (found,) = office.get("/learning/search", query="invoice")["learnings"]
    office.cli("learnings", "retract", found["id"])
    assert insight not in packet("dm-eng", "Send the invoice to Norway")


def test_an_insight_cites_its_facts_and_goes_with_one(team, office):
    def find_pattern(data):
        cited = [int(number) for number in re.findall(r"^(\d+)\..*onboarding", data, re.MULTILINE)]
        return Say(
            listing("insights", {"kind": "pattern", "items": cited, "text": "All found onboarding slow."})
        )

    team.model.answering["consolidation"] = find_pattern
    office.post("/insights/consolidate")
    team.model.questions = []
    facts = [
        office.post("/entity/fact", entity_kind="companies", entity_slug=slug, fact="Found onboarding slow.")
        for slug in ("acme", "globex", "initech")
    ]
    office.settle()
    assert team.model.asked_by("consolidation") == []

    listed = office.cli("insights", "--now").stdout
    assert "pattern: All found onboarding slow." in listed
    assert "wiki/facts/company/globex.jsonl:1" in listed
    assert office.post("/insights/consolidate")["calls"] == 0
    assert len(team.model.asked_by("consolidation")) == 1

    office.post(
        "/entity/fact/retire", entity_kind="companies", entity_slug="acme", fact_id=facts[0]["fact_id"]
    )
    assert office.get("/insights")["insights"] == []
    page = office.wiki / "team/insights/index.md"
    wait_for(lambda: "onboarding" not in page.read_text(), "page without the insight")
