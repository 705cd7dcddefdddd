from datetime import UTC, datetime, timedelta
from itertools import product

import pytest

from tests.support.rosters import STARTER
from tests.support.tasks import NOON, new_task
from wuphf_broker.mcp.tools import TOOLS
from wuphf_domain.memory.estimates import Estimate
from wuphf_domain.office import controls
from wuphf_domain.office.commands import command_in, holds_secret
from wuphf_domain.office.config import Config
from wuphf_domain.office.controls import Controls
from wuphf_domain.office.messages import compose
from wuphf_domain.office.spending import Budget, Day, Spent, Usage
from wuphf_domain.office.toolbox import Post, tools_for


def test_tokens_count_only_where_no_cost_is_reported():
    used = Usage(input_tokens=100, output_tokens=10, cache_read_tokens=1000)

    assert [used.model_copy(update={"cost_usd": c}).unpriced_tokens for c in (None, 0, 0.01)] == [210, 210, 0]


@pytest.mark.parametrize(
    ("usd", "tokens", "is_used_up"), [(9, 0, False), (10, 0, True), (5, 49, False), (5, 50, True)]
)
def test_the_priced_and_the_unpriced_part_of_a_budget_add_up(usd, tokens, is_used_up):
    config = Config(daily_budget_usd=10, daily_budget_tokens=100)

    assert Budget.of("daily", Spent(usd=usd, tokens=tokens), config).is_used_up == is_used_up


def test_a_day_is_the_owners_even_when_the_clocks_change():
    day = Day.of(datetime(2026, 3, 29, 12, tzinfo=UTC), "Europe/Berlin")

    assert [f"{each.astimezone(UTC):%d %H}" for each in (day.start, day.end)] == ["28 23", "29 22"]


def test_a_provider_that_names_no_time_is_left_for_longer_each_time_as_one_stop():
    state, now, waits = Controls(), NOON, []
    for _ in range(9):
        state = controls.rest(state, "codex", "limit", None, now).controls
        waits.append((state.resting["codex"].until - now) // timedelta(minutes=1))
        now = state.resting["codex"].until

    assert (waits, state.resting["codex"].since) == ([1, 1, 2, 4, 8, 16, 32, 60, 60], NOON)


def test_no_post_has_more_than_four_tools_in_a_dm_or_twenty_seven_elsewhere():
    tasks = (None, new_task(assignee="gtm"), new_task(assignee="gtm", repo="shop"))
    for is_lead, channel, task in product((True, False), ("general", "dm-gtm"), tasks):
        post = Post(STARTER.members["gtm"], is_lead, STARTER.channel(channel), task)
        tools = tools_for(post, Config(searxng_url="http://search.example"))

        assert len(tools) <= (4 if channel == "dm-gtm" and task is None else 27)
        assert ("workspace_shell" in tools) == (task is tasks[2])
        assert set(tools) <= TOOLS.keys()
        assert is_lead or "team_plan" not in tools


@pytest.mark.parametrize(
    ("words", "is_secret"),
    [
        ("/config set anthropic_api_key abc", True),
        ("/config set antropic_key=abc", True),
        ("/confg set openclaw_token abc", True),
        ("/config ollama_api_key abc", True),
        ("/config set daily_budget_tokens 5", False),
        ("/config unset ollama_api_key", False),
        ("/config ollama_api_key", False),
        ("/lookup key accounts", False),
    ],
)
def test_a_command_that_sets_a_key_is_known(words, is_secret):
    assert holds_secret(command_in(compose(STARTER, "general", "you", words))) == is_secret


@pytest.mark.parametrize(
    ("sender", "words"), [("you", "/usr/bin/env fails"), ("you", "a /focus"), ("eng", "/pause")]
)
def test_a_path_or_an_agents_words_are_no_command(sender, words):
    assert command_in(compose(STARTER, "general", sender, words)) is None


def test_only_a_large_ingest_is_worth_an_estimate():
    assert [Estimate().plus("x" * size).is_large for size in (50_000, 1_000_000)] == [False, True]
