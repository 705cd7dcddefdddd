from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from tests.support.rosters import opening
from wuphf_domain.errors import Conflict, Forbidden, Invalid, KeyReused, NotFound, TooLarge
from wuphf_domain.office import roster
from wuphf_domain.office.config import Config
from wuphf_domain.office.review_notices import MOST_RESUBMISSIONS, notice
from wuphf_domain.office.reviews import (
    Step,
    Submission,
    check_outcome,
    decide,
    evolve,
    open_review,
    pass_deadline,
    record_failure,
    record_promotion,
)
from wuphf_domain.office.wake import Conversation, who_wakes
from wuphf_domain.wiki.hints import Demand, hints

ROSTER = roster.evolve(roster.Roster(), opening("starter"))
NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
DAY = timedelta(days=1)
ENTRY = "agents/eng/notebook/idea.md"
_requests = count()


def opened(author="eng", reviewer=None, earlier=(), team=ROSTER, **changes):
    submission = Submission(
        source_slug=author,
        source_path=f"agents/{author}/notebook/idea.md",
        version="v1",
        request_id="opening",
        **{"target_path": "team/idea.md", "rationale": "Asked for twice"} | changes,
    )
    return open_review(submission, reviewer, team, earlier, NOON).review


def step(actor, action, at=NOON, **more):
    return Step(
        action=action, actor=actor, at=at, **{"note": "why", "request_id": str(next(_requests))} | more
    )


def after(review, *steps):
    for each in steps:
        review = evolve(review, decide(review, each))
    return review


def promoted(review):
    review = after(review, step("ceo", "approve"))
    return evolve(review, record_promotion(review, "abc", NOON))


def woken_by(review):
    return list(who_wakes(notice(review, ROSTER), ROSTER, Config(collab=True), Conversation()))


@pytest.mark.parametrize(
    ("author", "asked_for", "reviewer"),
    [
        ("eng", None, "ceo"),
        ("eng", "gtm", "gtm"),
        ("eng", "human-only", "you"),
        ("ceo", None, "you"),
        ("you", None, "ceo"),
        ("cursor", None, "ceo"),
    ],
)
def test_the_lead_reviews_unless_another_is_named_or_the_entry_is_its_own(author, asked_for, reviewer):
    assert opened(author, asked_for).reviewer_slug == reviewer


def test_with_no_team_the_person_reviews_and_nothing_is_posted():
    review = opened("cursor", team=roster.Roster())

    assert (review.reviewer_slug, notice(review, roster.Roster())) == ("you", None)


@pytest.mark.parametrize(
    ("request_for", "refusal", "cause"),
    [
        ({"reviewer": "eng"}, Invalid, "their own"),
        ({"author": "you", "reviewer": "human-only"}, Invalid, "their own"),
        ({"reviewer": "nobody"}, NotFound, "no reviewer 'nobody'"),
        ({"target_path": "wiki/approvals/2026.md"}, Invalid, "not under team/"),
        ({"rationale": " "}, Invalid, "Say why"),
        ({"rationale": "x" * 4001}, TooLarge, "4,000"),
    ],
)
def test_a_request_that_cannot_be_reviewed_is_refused(request_for, refusal, cause):
    with pytest.raises(refusal, match=cause):
        opened(**request_for)


def test_an_entry_has_one_open_review_at_a_time():
    first = opened()

    with pytest.raises(Conflict, match=first.id):
        opened(earlier=[first])
    assert opened(earlier=[after(first, step("eng", "withdraw"))]).id != first.id


@pytest.mark.parametrize(
    ("review", "actor", "action"),
    [
        (opened(), "eng", "approve"),
        (opened("you"), "you", "approve"),
        (opened(), "gtm", "approve"),
        (opened(), "gtm", "reject"),
        (opened(reviewer="human-only"), "ceo", "approve"),
        (opened(reviewer="human-only"), "ceo", "request-changes"),
        (opened(), "ceo", "resubmit"),
        (opened(), "you", "withdraw"),
    ],
)
def test_only_the_reviewer_or_a_person_decides_and_only_the_author_resubmits(review, actor, action):
    with pytest.raises(Forbidden):
        decide(review, step(actor, action))


def test_a_review_goes_back_and_forth_and_is_approved_once_its_page_has_landed():
    review, states = opened(), []
    for each in (
        step("gtm", "comment"),
        step("ceo", "comment"),
        step("ceo", "request-changes"),
        step("eng", "resubmit", version="v2", target_path="team/other.md"),
        step("you", "approve"),
    ):
        states.append((review := after(review, each)).state)
    review = evolve(review, record_promotion(review, "abc", NOON))

    assert states == ["pending", "in-review", "changes-requested", "in-review", "in-review"]
    assert (review.state, review.version, review.target_path) == ("approved", "v2", "team/other.md")
    assert record_promotion(review, "abc", NOON) is None


def test_what_was_sent_back_or_not_read_cannot_be_approved():
    with pytest.raises(Conflict, match="resubmit"):
        after(opened(), step("ceo", "request-changes"), step("ceo", "approve"))
    with pytest.raises(Conflict, match="not read"):
        after(opened(), step("eng", "resubmit", version="v2"), step("ceo", "approve", version="v1"))


def test_while_its_page_is_being_copied_a_review_neither_changes_nor_expires():
    review = after(opened(), step("ceo", "approve"))

    with pytest.raises(Conflict, match="being copied"):
        decide(review, step("eng", "withdraw"))
    assert pass_deadline(review, NOON + 100 * DAY) is None


def test_a_copy_that_fails_sends_the_review_back_and_each_repeat_learns_why():
    review = after(opened(), approval := step("ceo", "approve"))
    review = evolve(review, record_failure(review, approval, "It exists.", NOON))

    assert (review.state, decide(review, approval)) == ("changes-requested", None)
    assert record_failure(review, approval, "It exists.", NOON) is None
    with pytest.raises(Conflict, match="It exists"):
        check_outcome(review, approval.request_id)


def test_a_key_stands_for_one_request():
    review = after(opened(), step("ceo", "comment", request_id="key"))

    assert decide(review, step("ceo", "comment", request_id="key")) is None
    with pytest.raises(KeyReused):
        decide(review, step("ceo", "comment", request_id="key", note="something else"))


def test_a_review_expires_after_fourteen_idle_days():
    review = after(opened(), step("gtm", "comment", at=NOON + 10 * DAY))

    assert pass_deadline(review, NOON + 23 * DAY) is None
    review = evolve(review, pass_deadline(review, NOON + 24 * DAY))
    assert (review.state, pass_deadline(review, NOON + 99 * DAY)) == ("expired", None)
    with pytest.raises(Conflict, match="expired"):
        decide(review, step("ceo", "approve"))


def test_an_approved_review_is_archived_after_seven_days():
    review = promoted(opened())

    assert pass_deadline(review, NOON + 6 * DAY) is None
    assert pass_deadline(review, NOON + 7 * DAY).state == "archived"


def test_a_notice_wakes_only_the_agent_that_must_act_next():
    review = opened(rationale="Ask @gtm, or @all")

    assert woken_by(review) == ["ceo"]
    assert woken_by(after(review, step("ceo", "request-changes"))) == ["eng"]
    assert woken_by(after(review, step("ceo", "reject"))) == []
    assert woken_by(promoted(review)) == []
    assert woken_by(opened(reviewer="human-only")) == []


def test_agents_that_cannot_agree_stop_waking_each_other():
    review, woken = opened(), []
    for _ in range(MOST_RESUBMISSIONS + 1):
        review = after(review, step("ceo", "request-changes"), step("eng", "resubmit", version="v2"))
        woken.append(woken_by(review))

    assert woken == [["ceo"]] * MOST_RESUBMISSIONS + [[]]
    assert "the owner can settle it" in notice(review, ROSTER).content


def demand(*signals, at=NOON):
    return [Demand(path=ENTRY, actor=actor, signal=signal, at=at) for actor, signal in signals]


def scores(shown, *reviews):
    return [hint.score for hint in hints(shown, reviews, NOON)]


def test_a_hint_counts_each_other_agents_recent_use_once():
    wanted = demand(("gtm", "read"), ("gtm", "read"), ("cursor", "found"), ("ceo", "flagged"))

    assert scores(wanted) == [3.5]
    assert scores(demand(("eng", "read"), ("you", "read"))) == []
    assert scores(demand(("gtm", "read"), at=NOON - 8 * DAY)) == []


def test_a_rejection_counts_against_an_entry_and_a_review_ends_the_hint():
    wanted = demand(("gtm", "read"), ("gtm", "found"), ("ceo", "read"))

    assert scores(wanted, after(opened(), step("ceo", "reject"))) == [1]
    assert scores(wanted, after(opened(), step("eng", "reject"))) == [3]
    assert scores(wanted, opened()) == scores(wanted, promoted(opened())) == []
