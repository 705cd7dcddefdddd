"""One's and Composio's APIs, against their stand-ins."""

import socket
import threading
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.action_providers import KEY, Composio, One, stand_in
from wuphf_actions import provider_for
from wuphf_actions.wire import ProviderFault
from wuphf_domain.actions.automations import NewTrigger
from wuphf_domain.actions.calls import ActionCall, account_for, checked_step
from wuphf_domain.errors import Invalid, NotFound
from wuphf_domain.office.config import Config

MAIL = {"to": "ana@example.com", "subject": "Olá 你好", "body": "One\r\nTwo"}


@pytest.fixture(params=[One, Composio])
def server(request):
    with stand_in(request.param) as running:
        yield running


@pytest.fixture
def provider(server):
    return provider_for(Config(**server.settings))


async def step_of(provider, action_id, **arguments):
    operation = (await provider.knowledge("gmail", action_id)).operation
    account = account_for("gmail", None, await provider.accounts())
    return checked_step(ActionCall(platform="gmail", action_id=action_id, **arguments), operation, account)


async def fault_of(call):
    with pytest.raises(ProviderFault) as raised:
        await call
    return raised.value


async def test_every_page_of_accounts_is_read_and_no_token_kept(server, provider):
    accounts = await provider.accounts()
    assert [each.platform for each in accounts] == ["slack", "github", "gmail"]
    assert "token-of-the-app" not in repr(accounts)
    server.apps = []
    assert await provider.accounts() == []


async def test_actions_are_found_and_described(server, provider):
    assert [each.action_id for each in await provider.search("gmail", "mail")] == [server.SEND, server.READ]
    assert await provider.search("notion", "mail") == []
    assert "Takes to, subject and body." in (await provider.knowledge("gmail", server.SEND)).text
    with pytest.raises(NotFound, match="no action 'NOPE'"):
        await provider.knowledge("gmail", "NOPE")


async def test_a_call_names_its_account_and_carries_its_exact_arguments(server, provider):
    assert await provider.execute(await step_of(provider, server.SEND, data=MAIL), 5) == {"id": "sent-1"}

    [call] = server.calls
    if isinstance(server, One):
        assert call.json == MAIL | {"connectionKey": "live::gmail::default::1"}
        assert (call.path, call.headers["x-one-action-id"]) == ("/v1/passthrough/gmail/send-email", One.SEND)
        assert call.headers["x-one-connection-key"] == "live::gmail::default::1"
    else:
        whose = {"connected_account_id": "ca_gmail", "user_id": "ana", "version": "20260101_00"}
        assert call.json == {"arguments": MAIL, **whose}


@pytest.mark.parametrize("server", [One], indirect=True)
async def test_one_encodes_paths_queries_and_forms(server, provider):
    query = {"q": "a&b", "ids": [1, 2], "all": True}
    await provider.execute(
        await step_of(provider, One.READ, path_variables={"userId": "a/b?c"}, query_params=query), 5
    )
    await provider.execute(await step_of(provider, One.SEND, data={"to": "a b"}, form_encoded=True), 5)

    read, form = server.calls
    assert (read.path, read.body) == ("/v1/passthrough/gmail/v1/users/a%2Fb%3Fc/messages", b"")
    assert read.query == {"q": ["a&b"], "ids": ["1", "2"], "all": ["true"]}
    assert form.body.startswith(b"to=a+b&")
    assert form.headers["content-type"] == "application/x-www-form-urlencoded"


@pytest.mark.parametrize(
    ("status", "ending", "state"),
    [
        (400, "refused", "up"),
        (401, "refused", "refused"),
        (429, "refused", "retrying"),
        (408, "unknown", "up"),
        (307, "unknown", "retrying"),
        (500, "unknown", "retrying"),
        (503, "unknown", "retrying"),
        (None, "unknown", "retrying"),
    ],
)
async def test_a_failed_call_is_sent_once_and_says_whether_it_may_have_worked(
    server, provider, status, ending, state
):
    step = await step_of(provider, server.SEND, data=MAIL)
    server.fail(
        server.EXECUTE,
        status,
        server.error(status, "Because"),
        headers={"Retry-After": 7, "Location": "/execute/passthrough/"},
    )

    fault = await fault_of(provider.execute(step, 5))

    assert (fault.ending, fault.state, len(server.calls)) == (ending, state, 1)
    assert status is None or (f"{status}" in fault.message and "Because" in fault.message and fault.wait == 7)


async def test_a_call_that_times_out_is_unknown_and_one_that_never_connects_is_not(server, provider):
    step = await step_of(provider, server.SEND, data=MAIL)
    slow = server.fail(server.EXECUTE, until=threading.Event())
    assert (await fault_of(provider.execute(step, 0.5))).ending == "unknown"
    slow.until.set()

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = {f"{server.NAME}_base_url": f"http://127.0.0.1:{deaf.getsockname()[1]}"}
        away = provider_for(Config(**server.settings | address))
        assert (await fault_of(away.execute(step, 5))).ending == "refused"


@pytest.mark.parametrize("server", [Composio], indirect=True)
async def test_composios_own_word_on_a_call_counts(server, provider):
    step = await step_of(provider, server.SEND, data=MAIL)
    server.fail(server.EXECUTE, 200, {"successful": False, "data": {}, "error": "No such label"})
    server.fail(server.EXECUTE, 200, "")

    failed, empty = [await fault_of(provider.execute(step, 5)) for _ in range(2)]

    assert (failed.ending, empty.ending) == ("failed", "unknown")
    assert "No such label" in failed.message


@pytest.mark.parametrize(("body", "said"), [("", "an empty reply"), ("<html>", "does not describe")])
async def test_a_reply_that_is_none_is_named(server, provider, body, said):
    server.fail("connect", 200, body)
    assert said in (await fault_of(provider.accounts())).message


@pytest.mark.parametrize("server", [Composio], indirect=True)
async def test_pages_that_go_in_a_circle_end(server, provider):
    server.fail("connect", 200, {"items": [], "next_cursor": "same"}, lasts=True)
    assert "do not end" in (await fault_of(provider.accounts())).message


@pytest.mark.parametrize("key", ["a-wrong-long-key", "ключ", "two\nlines"])
async def test_a_wrong_key_is_named_and_never_shown(server, key):
    wrong = provider_for(Config(**server.settings | {f"{server.NAME}_api_key": key}))
    fault = await fault_of(wrong.accounts())
    assert (fault.state, f"{server.NAME}_api_key" in fault.message, key in fault.message) == (
        "refused",
        True,
        False,
    )


async def test_events_come_from_every_page_until_the_trigger_is_deleted(server, provider):
    assert list(await provider.event_types("github")) == [server.EVENT]
    wish = NewTrigger(name="bugs", platform="github", event_type=server.EVENT, channel="general", agent="eng")
    made = await provider.subscribe(wish, account_for("github", None, await provider.accounts()))
    since = datetime.now(UTC) - timedelta(minutes=1)
    server.happen({"n": "old"}, since - timedelta(days=1))
    for number in range(5):
        server.happen({"n": number})

    events = await provider.events(since)

    assert sorted(event.payload["n"] for event in events) == [0, 1, 2, 3, 4]
    assert {event.source_id for event in events} == {made.source_id}
    await provider.unsubscribe(made.remote_id)
    assert server.listeners == {}


def test_one_is_the_default_and_an_action_stays_with_its_provider():
    both = {"one_api_key": KEY, "composio_api_key": KEY}
    assert provider_for(Config(**both)).name == "one"
    assert provider_for(Config(**both, action_provider=" Composio")).name == "composio"
    with pytest.raises(Invalid, match="made with composio"):
        provider_for(Config(**both), "composio")
    for config in (
        Config(),
        Config(**both, action_provider="none"),
        Config(one_api_key=KEY, action_provider="composio"),
    ):
        with pytest.raises(Invalid, match="No provider"):
            provider_for(config)
