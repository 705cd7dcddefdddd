"""What the original's state becomes."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.original import STATE, at, leave, said
from tests.support.rosters import STARTER
from wuphf_bus.envelope import Origin, seal, unseal
from wuphf_config.original_home import read_saved
from wuphf_domain.errors import Invalid
from wuphf_domain.limits import MESSAGE_BYTES
from wuphf_domain.moving.move import Saved, plan_move
from wuphf_domain.moving.state import read_state, salvage_state
from wuphf_domain.moving.team import next_change
from wuphf_domain.office.handbook import Handbook
from wuphf_domain.office.roster import Roster, evolve, is_person
from wuphf_domain.payloads import Payload

NOW = datetime(2026, 4, 1, tzinfo=UTC)
WHOLE = json.dumps(STATE).encode()


def planned(present=None, lead="", **lists):
    state = read_state(json.dumps({"members": STATE["members"]} | lists).encode())
    return plan_move(Saved("state.json", state, NOW), present or Roster(), Handbook(), lead)


def stored(move):
    """Its messages, and its tasks and requests, as if the first message had got the id 1."""
    ids = {}
    messages = [(post.event(ids), ids.setdefault(post.key, len(ids) + 1))[0] for post in move.posts]
    work = [getattr(event, "task", None) or event.request for event in move.work_events(ids)]
    return messages, work


def task(name, **more):
    return {"id": name, "title": name, "owner": "pm", "status": "in_progress"} | more


def test_thread_whose_first_message_is_gone_stays_one_thread():
    messages, _ = stored(planned(messages=[said(n, "pm", "Yes", reply_to="msg-0") for n in (1, 2, 3)]))

    assert [each.reply_to for each in messages] == [None, 1, 1]


def test_reply_does_not_join_a_thread_of_another_channel():
    messages, _ = stored(planned(messages=[said(1, "pm", "A"), said(2, "pm", "B", "ops", reply_to="msg-1")]))

    assert [(each.channel, each.reply_to) for each in messages] == [("general", None), ("ops", None)]


def test_messages_that_share_an_id_or_have_none_are_all_kept():
    move = planned(messages=[said(1, "pm", "A"), said(1, "pm", "B"), {"content": "C"}, {"content": "C"}])

    assert [each.content for each in stored(move)[0]] == ["A", "B", "C", "C"]


def test_oversize_message_is_split_and_loses_nothing():
    move = planned(messages=[said(1, "pm", text := "東京\n" * 6000)])
    parts = [each.content for each in stored(move)[0]]

    assert "".join(parts) == text.strip()
    assert max(len(part.encode()) for part in parts) <= MESSAGE_BYTES
    assert "Split, being too long for one message: `msg-1`." in move.report


def test_message_with_no_time_takes_that_of_the_one_before():
    rows = [said(1, "pm", "A"), said(2, "pm", "B", timestamp="0001-01-01T00:00:00Z")]

    assert {each.said_at for each in stored(planned(messages=rows))[0]} == {datetime.fromisoformat(at(1))}


@pytest.mark.parametrize("sender", ["member:ana", "Ana María", "human:you", "nex"])
def test_no_other_sender_gains_the_owners_standing(sender):
    [message], _ = stored(planned(messages=[said(1, sender, "Hello")]))

    assert not is_person(message.sender)


def test_names_that_are_refused_here_are_changed_everywhere():
    members = [{"slug": slug} for slug in ("lead", "a_b", "a-b", "東京", "human")]
    move = planned(
        members=members, messages=[said(1, "lead", "Hi", "Q3 plans")], tasks=[task("t", owner="lead")]
    )
    (message, _), [moved] = stored(move)

    assert len(move.team.members) == 4
    assert (move.team.lead, message.sender, moved.owner) == ("agent-lead",) * 3
    assert message.channel == "q3-plans"
    assert "`lead → agent-lead`" in move.report


@pytest.mark.parametrize(
    ("channel", "ours"),
    [
        *[(old, "dm-pm") for old in ("dm-pm", "human__pm", "pm__you", "human:ana__pm", "pm__ceo")],
        ("dm-fe_dev", "dm-fe-dev"),
        ("gone__human", "dm-gone"),
    ],
)
def test_no_dm_becomes_a_room(channel, ours):
    move = planned(messages=[said(1, "pm", "Psst", channel)])

    assert (stored(move)[0][0].channel, list(move.team.rooms)) == (ours, ["general"])


@pytest.mark.parametrize(
    ("slug", "ours"), [("human__pm", "dm-pm"), ("dm-gone", "dm-gone"), ("gone__human", "dm-gone")]
)
def test_dm_goes_to_no_agent_that_is_merely_listed_in_it(slug, ours):
    channel = {"slug": slug, "type": "dm", "members": ["ceo", "human", "pm"]}

    assert stored(planned(channels=[channel], messages=[said(1, "you", "Psst", slug)]))[0][0].channel == ours


def test_dm_whose_slug_names_no_one_goes_by_its_members():
    channel = {"slug": "c7f3", "type": "dm", "members": ["human", "pm"]}

    assert (
        stored(planned(channels=[channel], messages=[said(1, "you", "Psst", "c7f3")]))[0][0].channel
        == "dm-pm"
    )


def test_command_that_set_a_key_is_not_stored():
    move = planned(messages=[said(1, "you", "/config set api_key hunter22"), said(2, "you", "/tasks")])

    assert [each.content for each in stored(move)[0]] == ["/tasks"]
    assert "sets a key: `msg-1`" in move.report


def test_member_on_an_unknown_provider_is_not_given_the_offices():
    move = planned(members=[{"slug": "ceo", "provider": {"kind": "mlx-lm", "model": "m"}}])

    assert move.team.members["ceo"].provider.kind == "none"
    assert "ceo (mlx-lm)" in move.report


def test_openclaw_session_leaves_its_name_to_the_bridge():
    move = planned(members=[{"slug": "ceo"}, {"slug": "claw", "provider": {"kind": "openclaw"}}])

    assert list(move.team.members) == ["ceo"]
    assert "`/connect openclaw`: `claw`" in move.report


def test_task_that_a_guest_or_a_stranger_opened_keeps_a_guests_trust():
    authors = {"human:ana": "outsider", "human": "owner", "Stranger": "outsider", "ceo": "owner"}
    tasks = stored(planned(tasks=[task(author, created_by=author) for author in authors]))[1]

    assert [each.trust for each in tasks] == list(authors.values())


def test_lead_is_kept_among_more_members_than_fit():
    move = planned(members=[{"slug": f"m{n}"} for n in range(45)], lead="m44")

    assert (move.team.lead, len(move.team.members)) == ("m44", 40)
    assert "`m43`" in move.report


def test_office_that_has_a_team_keeps_it_and_gains_the_others():
    roster, move = STARTER, planned(STARTER, channels=STATE["channels"])
    while change := next_change(roster, move.team):
        roster = evolve(roster, change)

    assert list(roster.members) == ["ceo", "eng", "gtm", "pm", "fe-dev"]
    assert roster.members["ceo"] == STARTER.members["ceo"]
    assert list(roster.rooms) == ["general", "launch"]


def test_tasks_that_wait_for_each_other_can_still_be_done():
    move = planned(tasks=[task("a", depends_on=["b", "gone"]), task("b", depends_on=["a"])])

    assert sorted(each.status for each in stored(move)[1]) == ["blocked", "in_progress"]
    assert "break a circle" in move.report
    assert "`a on gone`" in move.report


@pytest.mark.parametrize(
    ("fields", "standing"),
    [
        ({"status": "review"}, ("review", "pm", "you")),
        ({"status": "cancelled"}, ("canceled", "pm", None)),
        ({"owner": "fired"}, ("open", None, None)),
        ({"status": "simmering", "owner": None}, ("open", None, None)),
    ],
)
def test_task_is_left_where_someone_can_move_it(fields, standing):
    [moved] = stored(planned(tasks=[task("a", **fields)]))[1]

    assert (moved.status, moved.owner, moved.reviewer) == standing


def test_answer_to_a_request_for_a_secret_is_stored_nowhere():
    answered = {"id": "r", "secret": True, "status": "answered", "answered": {"custom_text": "hunter22"}}
    move = planned(
        requests=[answered, {"kind": "secret", "from": "pm", "question": "Still hunter22?"}],
        messages=[said(1, "you", "Answered @pm's request: hunter22")],
        tasks=[task("a", details="Log in with hunter22")],
        policies=[{"rule": "Use hunter22"}],
    )

    assert "hunter22" not in repr((stored(move), move.policies, move.report))
    assert stored(move)[1][1].kind == "secret"
    assert "`msg-1`" in move.report


@pytest.mark.parametrize(
    ("kind", "options", "ours"),
    [
        ("confirm", None, "approval"),
        ("approval", [{"id": "approve_with_note"}, {"id": "reject"}], "approval"),
        ("approval", [{"id": "ship"}, {"id": "hold"}], "choice"),
        ("choice", ["Only one"], "interview"),
        ("riddle", None, "interview"),
    ],
)
def test_request_of_any_kind_can_be_answered(kind, options, ours):
    [request] = stored(planned(requests=[{"kind": kind, "options": options, "question": "Well?"}]))[1]

    assert (request.kind, request.agent) == (ours, "ceo")


def test_what_is_left_behind_is_named():
    policies = [{"id": "long", "rule": "word " * 700}, {"rule": "Be kind."}]
    move = planned(policies=policies, scheduler=[{"slug": "daily"}], messages=[None, 7])

    assert [each.rule for each in move.policies] == ["Be kind."]
    assert all(words in move.report for words in ("`long`", "`scheduler`", "could not be read: `2`"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_file_with_a_byte_order_mark_is_read(tmp_path, encoding):
    leave(tmp_path, json.dumps(STATE, ensure_ascii=False, indent=1).replace("\n", "\r\n").encode(encoding))

    assert read_saved(tmp_path).state == read_state(WHOLE)


@pytest.mark.parametrize("damaged", [b"", b"{}", b"null", WHOLE[:900], b"\0" * 99])
def test_last_good_copy_stands_in(tmp_path, damaged):
    leave(tmp_path, damaged)
    leave(tmp_path, name="broker-state.json.last-good")

    assert (saved := read_saved(tmp_path)).state == read_state(WHOLE)
    assert "damaged" in saved.trouble


def test_file_that_is_cut_off_gives_what_stands_before_the_cut(tmp_path):
    leave(tmp_path, WHOLE[: WHOLE.index(b"/pause") + 3] + b"\0\0")

    assert [each.content for each in read_saved(tmp_path).state.messages][2:] == ["Grüße, 東京!", "/pa"]


@pytest.mark.parametrize("damage", [b"\0" * 512, b'\x01"]}\\q\n<', b"\n<html>"])
def test_damage_in_the_middle_leaves_all_that_stands_before_it(damage):
    start = WHOLE.index(b'"tasks"')
    for place in range(start, start + 300):
        damaged = WHOLE[:place] + damage + WHOLE[place:]

        assert (read_state(damaged) or salvage_state(damaged)).messages == read_state(WHOLE).messages


def test_block_of_zeros_inside_a_string_does_not_pass_for_text(tmp_path):
    leave(tmp_path, WHOLE[: WHOLE.index(b"On Friday")] + b"\0" * 512 + WHOLE[WHOLE.index(b"Between us") :])
    leave(tmp_path, name="broker-state.json.last-good")

    assert read_saved(tmp_path).state == read_state(WHOLE)


def test_file_cut_anywhere_can_be_planned():
    for end in range(len(WHOLE) // 7):
        if state := salvage_state(WHOLE[: end * 7]):
            stored(plan_move(Saved("state.json", state, NOW), STARTER, Handbook(), ""))


def test_file_with_nothing_to_read_is_named(tmp_path):
    leave(tmp_path, b"<html>")

    with pytest.raises(Invalid, match=r"broker-state\.json holds no JSON object"):
        read_saved(tmp_path)


_WORDS = ("", " ", "ceo", "you", "all", "dm-", "__", "a__b", "dm", "a\n", "\0", "\ud800", "\x1c", "é" * 9000)
_LEAVES = [None, True, 3, 1.5, at(1), "9999-12-31T23:59:59-23:00", "secret", *_WORDS]
_INNER = [dict.fromkeys(("id", "label", "emoji", "from", "kind", "custom_text"), each) for each in _LEAVES]
_VALUES = st.sampled_from([*_LEAVES * 4, *_INNER, *([each] for each in (*_LEAVES, *_INNER))])


def _rows_like(rows):
    keys = sorted({key for row in rows for key in row} | {"title", "answered"})
    return st.lists(st.fixed_dictionaries(dict.fromkeys(keys, _VALUES)), max_size=3)


@given(st.fixed_dictionaries({name: _rows_like(rows) for name, rows in STATE.items()}), st.booleans())
def test_any_json_becomes_events_that_can_be_stored_and_read_back(lists, has_team):
    present, extra = (STARTER, []) if has_team else (Roster(), [{"slug": "ceo"}])
    move = planned(present, **lists | {"members": lists["members"] + extra})
    ids = {post.key: number for number, post in enumerate(move.posts, start=1)}
    reactions = [each for post in move.posts for each in post.reacted(ids).values()]

    for event in filter(
        None, [next_change(present, move.team), *stored(move)[0], *reactions, *move.work_events(ids)]
    ):
        assert unseal(seal(event, Origin("system"), "test"), Payload).payload == event
    assert len(ids) == len(move.posts)
    assert move.report.encode()
