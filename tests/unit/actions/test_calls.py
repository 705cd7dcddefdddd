import base64
import json

import pytest

from tests.support.actions import GMAIL, step
from wuphf_domain.actions.calls import ActionCall, account_for, as_reply, checked_step
from wuphf_domain.actions.previews import ArgumentEdit, edited, preview
from wuphf_domain.actions.reading import is_pure_read
from wuphf_domain.errors import Invalid, TooLarge, validated

READ_ONLY = ("readOnlyHint",)


def shown(**data):
    return [(part.label, part.text) for part in preview(step(data=data)).parts]


@pytest.mark.parametrize(
    ("is_read", "call"),
    [
        (True, step("List Messages", method="GET", path="/users/{postId}", path_variables={"postId": 1})),
        (True, step("Fetch emails", action_id="GMAIL_FETCH_EMAILS", tags=READ_ONLY)),
        (False, step("Fetch emails", action_id="GMAIL_FETCH_EMAILS")),
        (False, step("Search", method="POST", path="/search")),
        (False, step("Get a thing", method="GET", path="/chat.postMessage")),
        (False, step("Zap", method="GET", path="/zap")),
        (False, step("Find or make", tags=READ_ONLY)),
        (False, step("Get secret", tags=READ_ONLY)),
        (False, step("Get", method="GET", path="/x", query_params={"_method": "DELETE"})),
        (False, step("Fetch page", tags=READ_ONLY, data={"at": "https://example.com/?leak"})),
        (False, step("Fetch page", tags=READ_ONLY, data={"pageUrl": "example.com/?leak"})),
    ],
)
def test_a_read_is_one_by_the_providers_word_and_its_own_name(is_read, call):
    assert is_pure_read(call) == is_read


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"required": ("data.to",)}, "needs data.to"),
        ({"query_params": {"a": 1}}, "all of its arguments in data"),
        ({"method": "GET", "path": "/x", "data": {"a": 1}}, "has no data"),
        ({"path": "/x", "path_variables": {"id": 1}}, "no variable id"),
        ({"path": "/x/{id}"}, "path_variables.id"),
        ({"path": "/x/{id}", "path_variables": {"id": ".."}}, "path_variables.id"),
        ({"data": {"a": "x" * 100_000}}, "limit is 100,000"),
    ],
)
def test_a_call_that_would_not_run_as_shown_is_refused(arguments, cause):
    with pytest.raises((Invalid, TooLarge), match=cause):
        step(**arguments)


@pytest.mark.parametrize(
    "fields",
    [
        {"data": {"a": ["\0"]}},
        {"data": {"a": float("nan")}},
        {"data": json.loads('{"a":' * 30 + "1" + "}" * 30)},
        {"platform": "../x"},
        {"connection_key": "a\r\nb"},
        {"headers": {}},
    ],
)
def test_what_cannot_be_stored_or_sent_is_refused(fields):
    with pytest.raises(Invalid):
        validated(ActionCall, {"platform": "gmail", "action_id": "X"} | fields)


def test_of_two_accounts_none_is_guessed():
    both = [GMAIL, GMAIL.model_copy(update={"key": "ca_2"})]
    with pytest.raises(Invalid, match="ca_1, ca_2"):
        account_for("gmail", None, both)
    assert account_for("gmail", "ca_2", both).key == "ca_2"


def test_a_mail_is_shown_as_one_with_nothing_left_out_or_unseen():
    assert shown(
        body="Hi\u202e", is_html=False, bcc=["a@x.io", "b@x.io"], subject="S", to="c@x.io", more={"n": {}}
    ) == [
        ("To", "c@x.io"),
        ("Bcc", "a@x.io, b@x.io"),
        ("Subject", "S"),
        ("body", "Hi⟨U+202E⟩"),
        ("is_html", "false"),
        ("more.n", "{}"),
    ]


def test_what_draws_nothing_is_spelled_out_but_an_emoji_stays_one():
    assert shown(note="a\u3164b\ufe0fc\u034f ❤\ufe0f") == [("note", "a⟨U+3164⟩b⟨U+FE0F⟩c⟨U+034F⟩ ❤\ufe0f")]


def test_an_account_whose_key_cannot_be_sent_is_refused_before_anything_is_stored():
    made = step()
    with pytest.raises(Invalid, match="connection_key"):
        checked_step(made.call, made.operation, GMAIL.model_copy(update={"key": "live|josé"}))


def test_a_reply_of_any_depth_is_kept():
    assert "nested too deep" in as_reply(json.loads("[" * 600 + "]" * 600))


def test_html_is_shown_as_it_reads_with_its_addresses_and_its_source():
    html = '<p>Hi &amp; <a href="https://x.io/pay">welcome</a></p><span hidden>psst</span><img src="https://x.io/p">'
    assert shown(to="c@x.io", body=html)[1:] == [
        ("body", "Hi & welcome <https://x.io/pay>\n\npsst[image: https://x.io/p]"),
        ("body, in HTML", html),
    ]


def test_a_mail_in_base64_is_opened():
    raw = (
        base64.urlsafe_b64encode(b"To: c@x.io\r\nBcc: d@x.io\r\nSubject: S\r\n\r\nHello").decode().rstrip("=")
    )
    assert shown(raw=raw) == [
        ("To", "c@x.io"),
        ("Bcc", "d@x.io"),
        ("Subject", "S"),
        ("text/plain", "Hello"),
        ("raw", raw),
    ]
    assert shown(raw="não") == [("raw", "não")]


@pytest.mark.parametrize(
    ("mail", "seen"),
    [
        (b"Bcc: d@x.io\r\n\r\nHello", ("Bcc", "d@x.io")),
        (b"Subject: A draft\r\n\r\nHello", ("text/plain", "Hello")),
        (b"To: d@x.io\r\nContent-Type: application/pdf; name=a.pdf\r\n\r\nx", ("Attachment", "a.pdf")),
        (b"To: d@x.io\r\nContent-Type: text/csv; name=a.csv\r\n\r\nx", ("Attachment", "a.csv")),
        (b"To: d@x.io\r\nContent-Type: text/plain; charset=none\r\n\r\nHello", ("text/plain", "Hello")),
    ],
)
def test_an_unusual_mail_is_opened_too(mail, seen):
    assert seen in shown(raw=base64.urlsafe_b64encode(mail).decode())


def test_html_with_no_recipient_is_read_too_and_a_link_left_open_shows_its_address():
    html = '<a href="https://x.io/1">One<a href="https://x.io/2"> two'
    assert shown(thread_id="t", body=html)[1] == ("body", "One <https://x.io/1> two <https://x.io/2>")


@pytest.mark.parametrize("body", ["<p><![x y]>", f"<p>&#{'1' * 5000};"])
def test_html_that_cannot_be_read_is_still_shown(body):
    assert ("body, in HTML", body) in shown(to="c@x.io", body=body)


def test_an_edit_keeps_types_and_leaves_the_rest_alone():
    call = step(data={"zip": "1", "count": 1, "cc": "x", "id": 2**70}).call
    changes = {"zip": "2", "count": "2", "cc": None, "tags": '["a"]', "note": "hi"}

    after = edited(call, [ArgumentEdit(path=("data", name), text=text) for name, text in changes.items()])

    assert after.data == {"zip": "2", "count": 2, "id": 2**70, "tags": ["a"], "note": "hi"}
    for path in [("data", "count"), ("data", "zip", "x"), ("action_id", "x")]:
        with pytest.raises(Invalid):
            edited(call, [ArgumentEdit(path=path, text="many")])


def test_a_reply_loses_its_secrets_and_its_excess_but_not_its_cursor():
    secret = "a1" * 15
    assert json.loads(as_reply({"access_token": secret, "next_page_token": secret})) == {
        "access_token": "[masked API key]",
        "next_page_token": secret,
    }
    assert as_reply("é" * 100, 11) == "ééééé… (cut short)"
